import { html, nothing } from "../../shared/lit.js";
import { icon } from "../icons.js";

const KNOWN_BOTS = new Map([
  ["eliza", ["ELIZA", "is a program from 1966. It spots a keyword, and turns your words around."]],
  ["cascade", ["Cascade", "runs your words through a list of find-and-replace rules."]],
  [
    "echo",
    ["Echo Bot", "stores what people say, and says it back later. It understands none of it."],
  ],
  ["tiny", ["Tiny Bot", "keeps ten things that it has heard, and says one of them at random."]],
  ["recall", ["Recall", "looks up the most similar question it knows, and repeats the answer."]],
]);

export const botName = (name) => KNOWN_BOTS.get(name)?.[0] ?? name;
export const botStory = (name) => KNOWN_BOTS.get(name)?.[1];

export function mark({ role, correct }) {
  if (correct === null) return html`<span class="tag">No verdict</span>`;
  const [right, wrong] =
    role === "witness" ? ["Believed", "Not believed"] : ["You were right", "You were wrong"];
  return html`<span class="tag ${correct ? "good" : "bad"}">${correct ? right : wrong}</span>`;
}

function row(result) {
  const { kind, name } = result.witnesses.A;
  const partner = kind === "human" ? "A person" : botName(name);
  const asWitness = result.role === "witness";
  return html`
    <li>
      ${icon(asWitness ? "chat" : kind)}
      <span><bdi>${asWitness ? "You as witness" : partner}</bdi></span>
      ${mark(result)}
    </li>
  `;
}

export const results = (games) =>
  games.length ? html`<h2>Your games</h2><ol class="results">${games.map(row)}</ol>` : nothing;
