/** Ways to the things that a player can read or do between games. */

import { t } from "../../shared/i18n.js";
import { html, nothing } from "../../shared/lit.js";
import { icon } from "../icons.js";
import { settings, state, update } from "../state.js";
import { openDialog } from "./dialogs.js";
import { isPractice } from "./page.js";
import { hasText } from "./study-text.js";

export const openAside = (aside) => () => update({ aside, problem: "" });

const row = (emblem, label) => html`${icon(emblem)}<span>${label}</span>${icon("next")}`;

export const asideLink = (emblem, label, aside) =>
  html`<button type="button" class="way" @click=${openAside(aside)}>${row(emblem, label)}</button>`;

export const instructionsLink = () =>
  hasText("instructions")
    ? asideLink("book", t("Read the instructions again"), { name: "instructions" })
    : nothing;

/** Not while a rating is due, or between a study's games, where it would sway the answers. */
function debriefLink({ form, phase }) {
  const midStudy = settings.isStudy && settings.matching === "queue" && phase !== "done";
  if (!state.notes.results.length || form || midStudy) return nothing;
  return asideLink("book", t("What is the ELIZA effect?"), { name: "debrief" });
}

/** In a tab of its own, since only a player whose page is open is dealt into a round. */
function workshopLink({ phase, form }) {
  // It shows ELIZA's rules, which must not come before the first rating.
  const tooSoon = settings.format === "disclosed" && (form || !state.notes.results.length);
  if (!settings.workshop || phase === "done" || tooSoon) return nothing;
  const label = row("pencil", t("Write your own bot"));
  return html`<a class="way" href="/workshop/${settings.code}" target="_blank">${label}</a>`;
}

/** The last message before a verdict can be the worst. */
function reportLink({ conversations }) {
  if (isPractice || !conversations.some((each) => each.messages.length)) return nothing;
  if (state.draft.reported) {
    return html`<p class="small muted centred" role="status">${t("Thank you for telling us")}</p>`;
  }
  return html`<button class="quiet link small" @click=${openDialog("lateReport")}>${t("Report this chat")}</button>`;
}

export const links = (view) =>
  html`<div class="ways">${debriefLink(view)}${workshopLink(view)}${reportLink(view)}</div>`;
