import { t } from "../../shared/i18n.js";
import { html } from "../../shared/lit.js";
import { update } from "../state.js";
import { debrief } from "./debrief.js";
import { heading, page } from "./page.js";
import { chatLabel, explanation } from "./results.js";
import { studyText } from "./study-text.js";

const CONTENT = {
  instructions: () => html`${heading(t("Instructions"))}${studyText("instructions")}`,
  chat: ({ result }) => html`${heading(chatLabel(result))}${explanation(result)}`,
  debrief,
};

export const aside = (opened) =>
  page(
    CONTENT[opened.name](opened),
    html`<button @click=${() => update({ aside: null })}>${t("Back")}</button>`,
  );
