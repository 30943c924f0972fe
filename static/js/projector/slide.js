import { t } from "../shared/i18n.js";
import { html } from "../shared/lit.js";
import { change } from "./slides/change.js";
import { effect, eliza, questions, steps, tricks } from "./slides/debrief.js";
import { chips, confidence } from "./slides/judges.js";
import { remark } from "./slides/parts.js";
import { reasons, transcriptSlide } from "./slides/picked.js";
import { rates } from "./slides/rates.js";
import { people, score } from "./slides/score.js";

/** By the server's name for it: its title, and what draws it. */
export const SLIDES = {
  score: [t("How often were you right?"), score],
  rates: [t("Who was judged human?"), rates],
  people: [t("Were people taken for machines?"), people],
  confidence: [t("Were you right when you felt sure?"), confidence],
  chips: [t("What gave them away?"), chips],
  reasons: [t("In your own words"), reasons],
  transcript: [t("Why did it say that?"), transcriptSlide],
  eliza: [t("Meet ELIZA"), eliza],
  steps: [t("The whole trick"), steps],
  tricks: [t("Three ways to catch it out"), tricks],
  change: [t("Did knowing the rules change it?"), change],
  effect: [t("The ELIZA effect"), effect],
  questions: [t("What do you think?"), questions],
};

function body(shown, draw) {
  if (shown.numbers !== null) return draw(shown);
  return remark(shown.failed ? t("The numbers could not be counted.") : t("Counting…"));
}

export function slide({ slide: shown }) {
  const [title, draw] = SLIDES[shown.name];
  return html`
    <section class="scene slide"><h1>${title}</h1>${body(shown, draw)}</section>
    <progress max=${shown.of} value=${shown.number} aria-label=${t("Slides")}></progress>
  `;
}
