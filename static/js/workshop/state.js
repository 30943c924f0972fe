import { stored } from "../play/storage.js";

export const root = document.getElementById("app");
export const settings = JSON.parse(root.dataset.settings);

export const savedPlayer = stored("localStorage", `arena.player.${settings.code}`);
const { player, token } = savedPlayer.read() ?? {};

export const me = { code: settings.code, token };
// By player, since the next class may get the same computer.
export const savedDraft = stored("localStorage", `arena.draft.${settings.code}.${player ?? token}`);

export const state = {
  script: null,
  /** What "Start again" has replaced, until the next edit. */
  discarded: null,
  /** The server's word on `checked`, which lags behind the script while someone types. */
  faults: [],
  checked: null,
  submitted: null,
  enteredAs: [],
  submitting: false,
  pane: "write",
  view: null,
  problem: "",
  /** Why the workshop cannot be used at all. */
  barred: "",
};

let listener = () => {};

export function onChange(redraw) {
  listener = redraw;
}

export function update(changes = {}) {
  Object.assign(state, changes);
  listener();
}
