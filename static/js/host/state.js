import { callApi } from "../shared/api.js";

const blank = () => ({
  rooms: null,
  room: null,
  heardAt: 0,
  lines: [],
  alerts: [],
  report: null,
  /** The projector's own data, while it shows a slide. */
  projected: null,
  picks: null,
  chat: null,
  dialog: null,
  playersShown: false,
  projectorOpened: false,
  busy: "",
  problem: "",
  unreachable: "",
});

export const state = { ...blank(), study: "", form: null };

export const roomCode = () => encodeURIComponent(location.hash.slice(1));

let listener = () => {};
let requests = 0;
let answered = 0;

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
  const heardAt = performance.now();
  const when = (needed, path) => (needed ? callApi(`/${code}/${path}`) : null);
  const picking = ["reasons", "transcript"].includes(room.slide.name);
  const [lines, alerts, projected, picks] = await Promise.all([
    when(room.approves_lines, "lines"),
    when(room.alerts, "alerts"),
    when(room.slide.name, "projector"),
    when(picking && !state.picks, "picks"),
  ]);
  return {
    room,
    heardAt,
    lines: lines?.lines ?? [],
    alerts: alerts?.alerts ?? [],
    projected,
    picks: picking ? (picks ?? state.picks) : null,
    chat: picking ? state.chat : null,
    report: room.round === state.room?.round ? state.report : null,
    playersShown: state.playersShown && room.state !== "open",
  };
}

export async function refresh() {
  const code = roomCode();
  const number = ++requests;
  const changes = await load(code).catch((error) => {
    if (error.code === "unauthorized") location.reload();
    return { unreachable: error.message, ...(error.code === "unknown_room" && { room: null }) };
  });
  if (code !== roomCode() || number < answered) return;
  answered = number;
  update({ unreachable: "", ...changes });
}

/**
 * Runs one of the host's actions. `name` tells a button that it is the one at work. A second press
 * is ignored, so buttons need not be disabled, which would lose the keyboard's place.
 */
export async function act(name, action) {
  if (state.busy === name) return;
  update({ busy: name, problem: "" });
  try {
    await action();
    await refresh();
  } catch (error) {
    update({ problem: error.message });
  }
  if (state.busy === name) update({ busy: "" });
}

/** Posts to one of the open room's routes. */
export const send = (path, body = {}) => act(path, () => callApi(`/${roomCode()}/${path}`, body));
