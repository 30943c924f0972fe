import { html, nothing } from "../../shared/lit.js";
import { icon } from "../icons.js";
import { settings } from "../state.js";
import { hero, page, readyButton } from "./page.js";
import { botName, botStory, mark, results } from "./results.js";
import { messages } from "./transcript.js";

const WHEN_REVEALED = {
  host: "The host will show the answers. Keep it to yourself until then!",
  end: "The answers come at the end.",
  never: "This study does not show the answers.",
};

function nextButton() {
  if (settings.practice) return readyButton("Play again");
  return readyButton(settings.matching === "rounds" ? "Ready for the next round" : "Continue");
}

function reread({ conversations: [conversation] }) {
  if (!conversation.messages.length) return nothing;
  return html`
    <details class="reread"><summary>Read the chat again</summary>${messages(conversation)}</details>
  `;
}

export function held(view) {
  const missed = view.role === "interrogator" && !view.voted;
  const judged = missed ? "Time ran out for a verdict" : "Your verdict is in";
  const heading = view.role === "witness" ? "That’s the game" : judged;
  const top = hero(icon(missed ? "clock" : "tick"), heading, WHEN_REVEALED[settings.reveal]);
  return page(html`${top}${reread(view)}`, nextButton());
}

const saidBy = (who, { judged_human: judgedHuman, confidence }) =>
  judgedHuman === null
    ? `${who} gave no verdict in time.`
    : `${who} said ${judgedHuman ? "human" : "machine"}, ${confidence}% sure.`;

function witnessAnswer(result) {
  if (result.correct === null)
    return hero(icon("clock"), "We’ll never know", saidBy("They", result));
  const heading = result.correct ? "You passed as human" : "They took you for a machine";
  return hero(icon(result.correct ? "human" : "machine"), heading, saidBy("They", result));
}

function interrogatorAnswer(result) {
  const { kind, name } = result.witnesses.A;
  const heading = kind === "human" ? "It was a person" : "It was a machine";
  const story = botStory(name) ?? "was the program that you talked to.";
  const about = html`<p class="about"><strong><bdi>${botName(name)}</bdi></strong> ${story}</p>`;
  return html`
    ${hero(icon(kind), heading, saidBy("You", result))}
    <div class="hero">${mark(result)}</div>
    ${kind === "machine" ? about : nothing}
  `;
}

export function reveal(view) {
  const result = view.results.find(({ game }) => game === view.game);
  const answer = view.role === "witness" ? witnessAnswer(result) : interrogatorAnswer(result);
  return page(
    html`
      <div class="answer stack">${answer}</div>
      ${view.results.length > 1 ? results(view.results) : nothing} ${reread(view)}
    `,
    nextButton(),
  );
}
