import { stored } from "./storage.js";

export const root = document.getElementById("app");
export const settings = JSON.parse(root.dataset.settings);

/** What the player has typed or chosen in this game, and the server has not stored. */
const blankDraft = (game) => ({
  game,
  texts: {},
  tab: "A",
  read: {},
  deciding: false,
  choice: null,
  confidence: null,
  chips: [],
  reason: "",
  answers: {},
  unsent: {},
  reported: false,
  pastes: 0,
  hiddenTabs: 0,
});

/** What outlasts a game. The view has `results` only along with a reveal, so they are kept here. */
const blankNotes = () => ({ instructed: false, half: null, help: "", results: [] });

export const state = {
  player: null,
  view: null,
  online: true,
  busy: false,
  problem: "",
  /** The question that `problem` is about, if any. */
  question: null,
  /** The refusal that keeps this browser out of the room. */
  fatal: null,
  /** Whether the browser has been gone so long that it may have changed hands. */
  returning: false,
  /** Something to read, in place of the phase's own screen. */
  aside: null,
  dialog: null,
  draft: blankDraft(null),
  notes: blankNotes(),
};

let listener = () => {};
let saved;

export function onChange(redraw) {
  listener = redraw;
}

export function update(changes) {
  Object.assign(state, "problem" in changes ? { question: null } : {}, changes);
  if (changes.draft || changes.notes) saved.write({ draft: state.draft, notes: state.notes });
  listener();
}

/** Draft and notes survive a reload, and belong to one player. */
export function become(player) {
  saved = stored("sessionStorage", `arena.tab.${settings.code}.${player.player ?? player.token}`);
  const { draft, notes } = saved.read() ?? {};
  update({
    player,
    draft: { ...blankDraft(null), ...draft },
    notes: { ...blankNotes(), ...notes },
  });
}

export const updateDraft = (changes) =>
  update({ draft: { ...state.draft, ...changes }, problem: "" });

export const updateNotes = (changes) =>
  update({ notes: { ...state.notes, ...changes }, problem: "" });

export const isPlaying = (view) => view?.phase === "chat" || view?.phase === "verdict";

/** The time by the room's clock, which stands still during a pause. */
export const now = () => (state.view.paused ? state.view.receivedAt : Date.now());

export function receiveView(frame) {
  const receivedAt = Date.now();
  const at = (inMs) => (inMs === null ? null : receivedAt + inMs);
  const conversations = frame.conversations.map((conversation, index) => {
    const earlier = state.view?.conversations[index]?.messages.slice(0, conversation.offset) ?? [];
    return {
      ...conversation,
      messages: [...earlier, ...conversation.messages],
      typingAt: at(conversation.typing_in_ms),
    };
  });
  const sameGame = frame.game === state.draft.game;
  const results = frame.results.length || frame.withdrawn ? frame.results : state.notes.results;
  update({
    view: { ...frame, conversations, receivedAt, endsAt: at(frame.ends_in_ms) },
    draft: sameGame ? state.draft : blankDraft(frame.game),
    notes: { ...state.notes, results },
    dialog: sameGame ? state.dialog : null,
    fatal: null,
    ...(frame.phase === state.view?.phase ? {} : { problem: "", aside: null }),
  });
}
