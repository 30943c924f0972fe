import { nothing } from "../../shared/lit.js";

// The server has rendered the study's Markdown into templates, so no script here parses HTML.
const TEXTS = new Map(
  [...document.querySelectorAll("template[data-step]")].map((template) => [
    template.dataset.step,
    document.importNode(template.content.firstElementChild, true),
  ]),
);

export const hasText = (step) => TEXTS.has(step);
export const studyText = (step) => TEXTS.get(step) ?? nothing;
