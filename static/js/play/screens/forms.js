import { t, tn } from "../../shared/i18n.js";
import { html, nothing } from "../../shared/lit.js";
import { notice } from "../../shared/notice.js";
import { getReady } from "../actions.js";
import { sendAnswers } from "../answers.js";
import { settings, state } from "../state.js";
import { instructionsLink } from "./links.js";
import { generalProblem, heading, page } from "./page.js";
import { questions } from "./questions.js";
import { studyText } from "./study-text.js";

const submit = (label) => html`
  <button class="primary" form="answers" ?disabled=${Boolean(state.draft.unsent.answer)}>${label}</button>
`;

const formPage = (form, title, action, preface = nothing) =>
  page(
    html`
      ${heading(title)} ${preface} ${studyText(form.id)}
      <form id="answers" class="questions" @submit=${sendAnswers}>${questions(form)}</form>
    `,
    action,
  );

export const consent = ({ form }) => formPage(form, t("Before you begin"), submit(t("Continue")));

export const survey = ({ form }) =>
  formPage(form, t("A few questions"), submit(t("Send my answers")));

export function check({ form }) {
  const left = form.attempts_left;
  const failed = left < settings.checkAttempts;
  const attempts = html`<p class="small muted centred">${tn("{n} attempt left", "{n} attempts left", left)}</p>`;
  return formPage(
    form,
    t("A quick check"),
    html`${attempts}${submit(t("Check my answers"))}`,
    html`${notice(failed && t("At least one answer was not right. Please try again."))} ${instructionsLink()}`,
  );
}

export const giveRating = () => submit(t("Give rating"));

export const ratingBefore = (form) => html`
  <form id="answers" class="sheet stack" @submit=${sendAnswers}>
    ${questions(form)} ${generalProblem()} ${giveRating()}
  </form>
`;

const skipRating = () =>
  html`<button type="button" class="quiet" @click=${getReady}>${t("Skip the rating")}</button>`;

/** It lies below the whole chat, so its button is in the dock, from where it leads here. */
export const ratingAfter = ({ form, phase }) => html`
  <form id="answers" class="rating stack" @submit=${sendAnswers}>
    <h2>${t("Now that you have seen its rules")}</h2>
    ${questions(form)} ${phase === "reveal" ? skipRating() : nothing}
  </form>
`;
