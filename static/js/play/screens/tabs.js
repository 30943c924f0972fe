/** On a phone, one of two conversations is in sight, and the tabs tell of the other. */

import { tn } from "../../shared/i18n.js";
import { html, nothing } from "../../shared/lit.js";
import { root, state, updateDraft } from "../state.js";
import { nameplate } from "./pane.js";

function show(label) {
  const { tab, read } = state.draft;
  const wasTyping = document.activeElement.matches(".composer textarea");
  const { messages } = state.view.conversations.find((each) => each.label === tab);
  updateDraft({ tab: label, read: { ...read, [tab]: messages.length } });
  // So that the keyboard stays up.
  if (wasTyping) root.querySelector(`#pane-${label} textarea`).focus();
}

function onKey(event) {
  if (event.key !== "ArrowLeft" && event.key !== "ArrowRight") return;
  const other = event.currentTarget.querySelector("[aria-selected='false']");
  other.focus();
  other.click();
}

function badge({ label, messages }) {
  const unread = messages.slice(state.draft.read[label]).filter(({ mine }) => !mine).length;
  if (!unread || label === state.draft.tab) return nothing;
  const name = tn("{n} unread message", "{n} unread messages", unread);
  return html`<span class="unread" role="img" aria-label=${name}>${unread}</span>`;
}

const tab = (view, conversation) => html`
  <button
    class="nameplate"
    role="tab"
    aria-selected=${conversation.label === state.draft.tab}
    aria-controls="pane-${conversation.label}"
    @mousedown=${(event) => event.preventDefault()}
    @click=${() => show(conversation.label)}
  >
    ${nameplate(view, conversation)} ${badge(conversation)}
  </button>
`;

export const tabs = (view) => html`
  <div class="tabs" role="tablist" @keydown=${onKey}>
    ${view.conversations.map((each) => tab(view, each))}
  </div>
`;
