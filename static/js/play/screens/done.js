import { t } from "../../shared/i18n.js";
import { html, nothing } from "../../shared/lit.js";
import { icon } from "../icons.js";
import { root, settings, state, update } from "../state.js";
import { openDialog } from "./dialogs.js";
import { newPlayerButton } from "./door.js";
import { links } from "./links.js";
import { hero, isPractice, page } from "./page.js";
import { results } from "./results.js";
import { hasText, studyText } from "./study-text.js";

const THANKS = t("Thank you for playing.");

const EXITS = {
  completed: ["tick", t("All done"), THANKS],
  partner_left: [
    "tick",
    t("All done"),
    t("Your partner dropped out, but you did all that was asked. Thank you."),
  ],
  no_partner: [
    "clock",
    t("No partner came"),
    t("Sorry, nobody was free in time. Thank you for waiting."),
  ],
  no_consent: ["tick", t("You are not taking part"), t("That is fine. Thank you for your time.")],
  failed_check: [
    "book",
    t("The study ends here"),
    t("Sorry, the answers did not match the instructions. Thank you for your time."),
  ],
  left: ["tick", t("You have left"), THANKS],
  removed: [
    "lock",
    t("The host has taken you out"),
    t("If the host lets you back in, this page will carry on by itself."),
  ],
};

const NOT_DEBRIEFED = ["no_consent", "failed_check", "removed"];

let copied = false;

/** A page on plain HTTP has no navigator.clipboard, so the code is selected and copied the old way. */
function copy() {
  getSelection().selectAllChildren(root.querySelector(".completion strong"));
  copied = document.execCommand("copy");
  update({});
}

const completionCode = (code) => html`
  <div class="completion hero">
    <h2>${t("Your completion code")}</h2>
    <strong translate="no">${code}</strong>
    <button aria-live="polite" @click=${copy}>${copied ? t("Copied") : t("Copy the code")}</button>
  </div>
`;

function withdrawal(view) {
  if (view.withdrawn) {
    return html`<p class="about">${t("You have withdrawn. Your messages and answers have been erased.")}</p>`;
  }
  if (!settings.isStudy || view.exit === "no_consent") return nothing;
  return html`<button class="quiet link" @click=${openDialog("withdraw")}>${t("Withdraw from the study")}</button>`;
}

function onward({ completion, exit }) {
  if (completion?.url) {
    return html`<a class="button" href=${completion.url}>${t("Return and submit the code")}</a>`;
  }
  const mayReturn = isPractice || (settings.matching === "rounds" && !settings.recruiter);
  return mayReturn && exit !== "removed" ? newPlayerButton() : nothing;
}

export function done(view) {
  const [emblem, title, text] = EXITS[view.exit];
  const code = view.completion?.code;
  const debriefed = !NOT_DEBRIEFED.includes(view.exit);
  const ours = state.notes.results.length && !hasText("debrief") ? links(view) : nothing;
  return page(
    html`
      <div class=${code ? "compact" : ""}>${hero(icon(emblem), title, text)}</div>
      ${code ? completionCode(code) : nothing}
      ${debriefed ? html`${studyText("debrief")}${results()}${ours}` : nothing} ${withdrawal(view)}
    `,
    onward(view),
  );
}
