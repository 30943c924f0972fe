import { html, nothing, render } from "../shared/lit.js";
import { notice } from "../shared/notice.js";
import { roomPage } from "./room.js";
import { roomsPage } from "./rooms.js";
import { onChange, refresh, reset, state } from "./state.js";

const REFRESH_MS = 1000;

function page() {
  if (state.room) return roomPage(state.room);
  return state.rooms ? roomsPage(state.rooms) : nothing;
}

async function keepFresh() {
  await refresh();
  setTimeout(keepFresh, REFRESH_MS);
}

onChange(() => render(html`${notice(state.unreachable)}${page()}`, document.getElementById("app")));
window.addEventListener("hashchange", () => {
  reset();
  refresh();
});
keepFresh();
