/** The answers to a form: kept as they are given, and checked before they are sent. */

import { language, t } from "../shared/i18n.js";
import { newId } from "./connection.js";
import { deliver } from "./outbox.js";
import { root, state, update, updateDraft } from "./state.js";

const DECIMAL_MARK = (0.5).toLocaleString(language)[1];

const keyOf = (question) => `${state.view.form.id}.${question.id}`;

export const given = (question) => state.draft.answers[keyOf(question)] ?? "";

export const give = (question, answer) =>
  updateDraft({ answers: { ...state.draft.answers, [keyOf(question)]: answer } });

const isBlank = (question) => String(given(question)).trim() === "";

function answerTo(question) {
  if (question.type !== "number") return given(question);
  const text = given(question).trim().replace(DECIMAL_MARK, ".");
  return /^[-+]?\d*\.?\d+$/.test(text) ? Number(text) : Number.NaN;
}

function problemWith(question) {
  if (isBlank(question)) return question.required ? t("Please answer this question.") : "";
  if (question.type !== "number") return "";
  const { min, max } = question;
  const number = answerTo(question);
  if (Number.isNaN(number)) return t("Please give a number.");
  if (min !== null && number < min) return t("The lowest possible answer is {min}.", { min });
  if (max !== null && number > max) return t("The highest possible answer is {max}.", { max });
  return "";
}

/** Someone who does not consent is asked nothing more. */
export function asked({ id, questions }) {
  return id === "consent" && given(questions[0]) === "no" ? questions.slice(0, 1) : questions;
}

export function sendAnswers(event) {
  event.preventDefault();
  const { form } = state.view;
  if (state.draft.unsent.answer) return;
  const question = asked(form).find(problemWith);
  if (question) {
    update({ problem: problemWith(question), question: question.id });
    root.querySelector(".question.faulty :is(input, textarea, select)").focus();
    return root.querySelector(".question.faulty").scrollIntoView({ block: "nearest" });
  }
  const filled = asked(form).filter((each) => !isBlank(each));
  const answers = Object.fromEntries(filled.map((each) => [each.id, answerTo(each)]));
  deliver("answer", { event: "answer", data: { id: newId(), form: form.id, answers } });
}
