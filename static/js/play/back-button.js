/** A phone's Back closes what lies over the game, and does not leave the room. */

import { state, update, updateDraft } from "./state.js";

const COVERED = "covered";

const isDeciding = () => state.view?.phase === "chat" && state.draft.deciding;

/** The entry is used again and never taken back, since `history.back()` would race the next tap. */
export function markHistory() {
  if ((state.aside || isDeciding()) && history.state !== COVERED) history.pushState(COVERED, "");
}

export function watchBackButton() {
  window.addEventListener("popstate", () => {
    if (state.aside) update({ aside: null });
    else if (isDeciding()) updateDraft({ deciding: false });
  });
}
