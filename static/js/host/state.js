import { callApi } from "../shared/api.js";

const blank = () => ({
  rooms: null,
  room: null,
  lines: [],
  report: null,
  busy: "",
  problem: "",
  unreachable: "",
});

export const state = { ...blank(), study: "" };

export const roomCode = () => encodeURIComponent(location.hash.slice(1));

let listener = () => {};

export function onChange(redraw) {
  listener = redraw;
}

export function update(changes) {
  Object.assign(state, changes);
  listener();
}

export const reset = () => update(blank());

async function load(code) {
  if (!code) return callApi("");
  const room = await callApi(`/${code}`);
  const { lines } = room.approves_lines ? await callApi(`/${code}/lines`) : { lines: [] };
  return { room, lines };
}

export async function refresh() {
  const code = roomCode();
  const changes = await load(code).catch((error) => ({ unreachable: error.message }));
  if (code === roomCode()) update({ unreachable: "", ...changes });
}

/** Runs one of the host's actions. `name` tells a button that it is the one at work. */
export async function act(name, action) {
  update({ busy: name, problem: "" });
  try {
    await action();
    await refresh();
  } catch (error) {
    update({ problem: error.message });
  }
  update({ busy: "" });
}
