import { t } from "../../shared/i18n.js";
import { html } from "../../shared/lit.js";

const KNOWN_BOTS = new Map([
  ["eliza", ["ELIZA", t("A program from 1966. It spots a keyword, and turns your words around.")]],
  ["cascade", ["Cascade", t("It runs your words through a list of find-and-replace rules.")]],
  [
    "echo",
    [
      "Echo Bot",
      t("It stores what people say, and says it back later. It understands none of it."),
    ],
  ],
  [
    "tiny",
    ["Tiny Bot", t("It keeps ten things that it has heard, and says one of them at random.")],
  ],
  [
    "recall",
    ["Recall", t("It looks up the most similar question it knows, and repeats the answer.")],
  ],
]);

export const botName = (name) => KNOWN_BOTS.get(name)?.[0] ?? name;

export const aboutBot = (name, title = botName(name)) => html`
  <p class="about">
    <strong><bdi>${title}</bdi></strong>
    ${KNOWN_BOTS.get(name)?.[1] ?? t("This is the program that you talked to.")}
  </p>
`;
