import { html, nothing } from "../../shared/lit.js";
import { duration } from "../../shared/words.js";
import { dots, icon } from "../icons.js";
import { joinAfresh } from "../identity.js";
import { settings, state } from "../state.js";
import { hero, page, readyButton } from "./page.js";
import { results } from "./results.js";

const step = (name, lead, text) =>
  html`<li>${icon(name)}<p><strong>${lead}</strong> <span class="muted">${text}</span></p></li>`;

const practiceSteps = () => [
  step("machine", "Your witness is a bot.", "In a real game it might just as well be a person."),
  step("chat", "Take turns.", `Ask anything, for up to ${duration(settings.chatSeconds)}.`),
  step("lens", "Give a verdict.", "Then see which bot it was, and how it works."),
];

const gameSteps = () => [
  step("chat", "Take turns.", `A chat lasts up to ${duration(settings.chatSeconds)}.`),
  step("lens", "As interrogator,", "work out if your witness is a person or a program."),
  step("human", "As witness,", "convince your interrogator that you are human."),
];

const joinAgain = (label) =>
  html`<button @click=${() => joinAfresh(settings.code)}>${label}</button>`;

export const joining = () => page(hero(dots(), "Joining…", ""));

export const shutOut = () =>
  page(hero(icon("unknown"), "You are not in the room", state.fatal), joinAgain("Try again"));

export const idle = () =>
  page(
    html`
      <div class="hero">
        <h1 tabindex="-1">${settings.practice ? "Try it out" : `Welcome, ${state.player.name}`}</h1>
      </div>
      <ol class="steps">${settings.practice ? practiceSteps() : gameSteps()}</ol>
      <p class="small muted">
        Chats are saved, and the host can read them. Leave out names and personal details.
      </p>
    `,
    readyButton(settings.practice ? "Start" : "I’m ready"),
  );

export function waiting(view) {
  const [heading, text] =
    settings.matching === "rounds"
      ? ["You’re ready", "The host will start the round. Keep this page open."]
      : ["Finding a partner", "Keep this page open. The chat will start by itself."];
  return page(html`${hero(dots(), heading, text)}${results(view.results)}`);
}

const EXITS = {
  completed: ["tick", "All done", "Thank you for playing. You can close this page."],
  no_partner: [
    "clock",
    "No partner came",
    "Sorry, nobody was free in time. Thank you for waiting.",
  ],
  left: ["tick", "You have left", "Thank you for playing. You can close this page."],
};

export function done(view) {
  const [name, heading, text] = EXITS[view.exit];
  const mayReturn = settings.practice || settings.matching === "rounds";
  return page(
    html`${hero(icon(name), heading, text)}${results(view.results)}`,
    mayReturn ? joinAgain("Join as a new player") : nothing,
  );
}
