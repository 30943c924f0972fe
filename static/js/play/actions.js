import { newId } from "./connection.js";
import { settings, state, update, updateDraft } from "./state.js";

let send;

export function useConnection(sender) {
  send = sender;
  if (state.draft.unsent) deliver(state.draft.unsent);
}

/** Counted as the server counts: an emoji such as 🙂 is one character. */
export const length = (text) => [...text].length;

export function canSay() {
  const { text, unsent } = state.draft;
  const fits = text.trim() !== "" && length(text) <= settings.messageChars;
  return fits && !unsent && state.view.conversations[0].my_turn;
}

export function say() {
  if (!canSay()) return;
  const { label, messages } = state.view.conversations[0];
  const data = { id: newId(), game: state.view.game, conversation: label, text: state.draft.text };
  updateDraft({ text: "" });
  deliver({ event: "say", data, index: messages.length });
}

export function giveVerdict() {
  const { choice, confidence, reason } = state.draft;
  if (choice === null) return update({ problem: "Choose human or machine." });
  if (confidence === null) return update({ problem: "Move the slider to say how sure you are." });
  const data = { id: newId(), game: state.view.game, choice, confidence, reason };
  deliver({ event: "verdict", data });
}

export const getReady = () => request("ready");

export function leave() {
  if (confirm("Leave this room for good?")) request("leave");
}

/** The command is saved with its id, so that sending it again after a reload is harmless. */
async function deliver(unsent) {
  updateDraft({ unsent });
  const answer = await send(unsent.event, unsent.data);
  if (state.draft.unsent?.data.id !== unsent.data.id) return;
  const refusedText = answer.ok ? "" : unsent.data.text;
  updateDraft({ unsent: null, text: [refusedText, state.draft.text].filter(Boolean).join(" ") });
  if (!answer.ok) update({ problem: answer.message });
}

async function request(event) {
  update({ busy: true, problem: "" });
  const answer = await send(event, {});
  // A second try at `ready` is refused if the first has already led into a game.
  update({ busy: false, problem: answer.ok || answer.error === "in_game" ? "" : answer.message });
}
