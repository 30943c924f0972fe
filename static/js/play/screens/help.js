import { t } from "../../shared/i18n.js";
import { html, nothing } from "../../shared/lit.js";
import { icon } from "../icons.js";
import { state, updateNotes } from "../state.js";

/** For the author of worrying words. It stays, on every screen, until they close it. */
export function help() {
  if (!state.notes.help) return nothing;
  return html`
    <section class="help" tabindex="0" aria-labelledby="help-title" aria-describedby="help-text">
      <header>
        ${icon("heart")}
        <h2 id="help-title">${t("Just for you")}</h2>
        <button class="quiet" @click=${() => updateNotes({ help: "" })}>${t("Close")}</button>
      </header>
      <p id="help-text" dir="auto">${state.notes.help}</p>
    </section>
  `;
}
