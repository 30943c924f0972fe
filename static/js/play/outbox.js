/** Sends commands, and tells the player what became of them. */

import { refusalText } from "./refusals.js";
import { state, update, updateDraft, updateNotes } from "./state.js";

let sender;

export const send = (event, data) => sender(event, data);

export function useSender(given) {
  sender = given;
  for (const [slot, command] of Object.entries(state.draft.unsent)) deliver(slot, command);
}

/**
 * The command is saved with its id, so that sending it again after a reload is harmless.
 * Each slot holds one: a conversation's label, `verdict` or `answer`.
 */
export async function deliver(slot, command) {
  updateDraft({ unsent: { ...state.draft.unsent, [slot]: command } });
  const answer = await send(command.event, command.data);
  const withheld = answer.error === "withheld";
  showAnyHelp(answer);
  const { [slot]: waiting, ...unsent } = state.draft.unsent;
  if (waiting?.data.id !== command.data.id) return;
  updateDraft({ unsent });
  if (answer.ok || withheld) return;
  if (command.event === "say") putBack(slot, command.data.text);
  update({ problem: refusalText(answer) });
}

function showAnyHelp({ error, message, help }) {
  if (help || error === "withheld") updateNotes({ help: help ?? message });
}

function putBack(label, text) {
  const { texts } = state.draft;
  updateDraft({ texts: { ...texts, [label]: [text, texts[label]].filter(Boolean).join(" ") } });
}

/** For a command that the player waits for. Says whether it was taken. */
export async function request(event, data = {}) {
  update({ busy: true, problem: "" });
  const answer = await send(event, data);
  showAnyHelp(answer);
  // A second try at `ready` is refused if the first has already led into a game.
  const taken = answer.ok || (event === "ready" && answer.error === "in_game");
  update({ busy: false, problem: taken ? "" : refusalText(answer) });
  return taken;
}
