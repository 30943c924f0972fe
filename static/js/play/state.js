import { stored } from "./storage.js";

export const root = document.getElementById("app");
export const settings = JSON.parse(root.dataset.settings);

const savedDraft = stored("sessionStorage", `arena.draft.${settings.code}`);

/** What the player has typed or chosen and the server has not stored. It survives a reload. */
const blankDraft = (game) => ({
  game,
  text: "",
  deciding: false,
  choice: null,
  confidence: null,
  reason: "",
  unsent: null,
});

export const state = {
  player: null,
  view: null,
  online: true,
  busy: false,
  problem: "",
  fatal: "",
  draft: savedDraft.read() ?? blankDraft(null),
};

let listener = () => {};

export function onChange(redraw) {
  listener = redraw;
}

export function update(changes) {
  Object.assign(state, changes);
  listener();
}

export function updateDraft(changes) {
  const draft = { ...state.draft, ...changes };
  savedDraft.write(draft);
  update({ draft, problem: "" });
}

export function receiveView(frame) {
  const at = (inMs) => (inMs === null ? null : Date.now() + inMs);
  const conversations = frame.conversations.map((conversation, index) => {
    const earlier = state.view?.conversations[index]?.messages.slice(0, conversation.offset) ?? [];
    return {
      ...conversation,
      messages: [...earlier, ...conversation.messages],
      typingAt: at(conversation.typing_in_ms),
    };
  });
  update({
    view: { ...frame, conversations, endsAt: at(frame.ends_in_ms) },
    draft: frame.game === state.draft.game ? state.draft : blankDraft(frame.game),
    problem: frame.phase === state.view?.phase ? state.problem : "",
  });
}
