import { t } from "../shared/i18n.js";
import { newId } from "./connection.js";
import { deliver, request } from "./outbox.js";
import { settings, state, update, updateDraft } from "./state.js";

const inGame = (data) => ({ id: newId(), game: state.view.game, ...data });

/** Counted as the server counts: an emoji such as 🙂 is one character. */
export const length = (text) => [...text].length;

export const typed = (label) => state.draft.texts[label] ?? "";

export const type = (label, text) =>
  updateDraft({ texts: { ...state.draft.texts, [label]: text }, tab: label });

export function canSay({ label, my_turn: myTurn }) {
  const fits = typed(label).trim() !== "" && length(typed(label)) <= settings.messageChars;
  return fits && myTurn && !state.draft.unsent[label] && !state.view.paused;
}

export function say(conversation) {
  if (!canSay(conversation)) return;
  const { label, messages } = conversation;
  const data = inGame({ conversation: label, text: typed(label) });
  type(label, "");
  deliver(label, { event: "say", data, index: messages.length });
}

export function giveVerdict() {
  const { choice, confidence, chips, reason } = state.draft;
  const choose =
    settings.format === "three-party" ? t("Choose A or B.") : t("Choose human or machine.");
  if (choice === null) return update({ problem: choose });
  if (confidence === null)
    return update({ problem: t("Move the slider to say how sure you are.") });
  deliver("verdict", { event: "verdict", data: inGame({ choice, confidence, chips, reason }) });
}

export function getReady() {
  const { half } = state.notes;
  if (settings.acrossHalves && !half && state.view.phase === "idle") {
    return update({ problem: t("Choose your half of the room first.") });
  }
  request("ready", half ? { half } : {});
}

export async function confirmed(event, data) {
  const taken = await request(event, data);
  if (taken) update({ dialog: null });
  return taken;
}

export async function report(reason) {
  const { game } = state.view;
  const taken = await confirmed("report", inGame({ reason }));
  if (taken && state.draft.game === game) updateDraft({ reported: true });
}
