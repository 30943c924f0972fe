import { html, nothing } from "../../shared/lit.js";
import { minutesAndSeconds } from "../../shared/words.js";
import { dots, icon } from "../icons.js";
import { state, updateDraft } from "../state.js";
import { composer } from "./composer.js";
import { bubble, messages } from "./transcript.js";
import { verdictForm } from "./verdict-form.js";

const HURRY_MS = 15000;

const ROLES = {
  interrogator: {
    partner: "Witness",
    emblem: "unknown",
    lead: "You are the interrogator",
    briefing: "Is this a person or a program? You speak first.",
  },
  witness: {
    partner: "Interrogator",
    emblem: "lens",
    lead: "You are the witness",
    briefing: "Convince them that you are human. They speak first.",
  },
};

const isTyping = ({ typingAt }) => typingAt !== null && Date.now() >= typingAt;

function status(view, conversation) {
  if (view.phase !== "chat") return "The chat has ended";
  if (conversation.my_turn) return "Your turn";
  return isTyping(conversation) ? "typing…" : "Their turn";
}

function decideButton(view) {
  if (view.role !== "interrogator" || view.phase !== "chat") return nothing;
  const { deciding } = state.draft;
  return html`
    <button class="decide" @click=${() => updateDraft({ deciding: !deciding })}>
      ${deciding ? "Back" : "Decide"}
    </button>
  `;
}

function unsentBubble(conversation) {
  const { unsent } = state.draft;
  // The view with the stored message comes just before the acknowledgement.
  if (unsent?.index !== conversation.messages.length) return nothing;
  return bubble({ mine: true, text: unsent.data.text }, "unsent");
}

const awaitingVerdict = () => html`
  <div class="sheet stack hero" role="status">
    ${dots()}
    <h2>The interrogator is deciding</h2>
    <p class="muted">Did you come across as human?</p>
  </div>
`;

function controls(view) {
  if (view.phase === "chat") return state.draft.deciding ? verdictForm(view) : composer(view);
  return view.role === "interrogator" ? verdictForm(view) : awaitingVerdict();
}

export function game(view) {
  const role = ROLES[view.role];
  const [conversation] = view.conversations;
  const left = view.endsAt - Date.now();
  return html`
    <header class="bar">
      <div class="avatar">${icon(role.emblem)}</div>
      <div class="bar-title">
        <h1 tabindex="-1">${role.partner}</h1>
        <p class="small muted">${status(view, conversation)}</p>
      </div>
      <span class="clock tag ${left < HURRY_MS ? "bad" : ""}" role="timer" aria-label="Time left">
        ${minutesAndSeconds(left)}
      </span>
      ${decideButton(view)}
    </header>
    <div class="scroller" tabindex="0" role="region" aria-label="Chat">
      <div class="transcript">
        <p class="briefing"><strong>${role.lead}</strong> ${role.briefing}</p>
        ${messages(conversation)} ${unsentBubble(conversation)}
        ${isTyping(conversation) ? html`<div class="bubble typing">${dots()}</div>` : nothing}
      </div>
    </div>
    ${controls(view)}
  `;
}
