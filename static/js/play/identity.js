import { callApi } from "../shared/api.js";
import { stored } from "./storage.js";

// Local storage, so that two tabs of one browser are one player.
const savedFor = (code) => stored("localStorage", `arena.player.${code}`);

export async function identify(code) {
  const saved = savedFor(code);
  const join = async () => {
    if (saved.read()) return saved.read();
    const joined = await callApi(`/${code}/players`, {});
    // Another tab may have joined meanwhile: a page on plain HTTP has no locks.
    const player = saved.read() ?? joined;
    saved.write(player);
    return player;
  };
  return navigator.locks ? navigator.locks.request("arena.join", join).catch(join) : join();
}

export function joinAfresh(code) {
  savedFor(code).write(null);
  location.reload();
}
