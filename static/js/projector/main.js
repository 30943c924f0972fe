import { t } from "../shared/i18n.js";
import { html, nothing, render } from "../shared/lit.js";
import { fit } from "./fit.js";
import { lobby } from "./lobby.js";
import { round } from "./round.js";
import { slide } from "./slide.js";

const REFRESH_MS = 700;
const TICK_MS = 250;
const PATIENCE_MS = 10_000;

const screen = document.getElementById("app");
const room = {
  ...JSON.parse(screen.dataset.settings),
  qr: document.getElementById("qr").content.firstElementChild,
};
const state = { view: null, heardAt: 0, problem: "" };

async function refresh() {
  // Without the cookie, so that the page is no more than a projector in the host's browser too.
  const response = await fetch(`/api/rooms/${room.code}/projector`, {
    headers: { Authorization: `Bearer ${location.hash.slice(1)}` },
    credentials: "omit",
    signal: AbortSignal.timeout?.(PATIENCE_MS),
  });
  if (response.ok) return { view: await response.json(), heardAt: performance.now(), problem: "" };
  if (response.status === 401)
    return { view: null, problem: t("Open the projector from the host’s console.") };
  if (response.status === 404) return { view: null, problem: t("This room has been deleted.") };
  throw new Error(response.statusText);
}

async function keepFresh() {
  Object.assign(state, await refresh().catch(() => ({ problem: t("Reconnecting…") })));
  draw();
  setTimeout(keepFresh, REFRESH_MS);
}

function scene(view) {
  if (view.slide) return slide(view);
  if (view.state === "open") return lobby(view, room);
  const passed = view.paused ? 0 : performance.now() - state.heardAt;
  return round(view, room, view.ends_in_ms - passed);
}

const fullScreenButton = () =>
  document.fullscreenEnabled && !document.fullscreenElement
    ? html`<button @click=${() => document.documentElement.requestFullscreen()}>${t("Full screen")}</button>`
    : nothing;

function draw() {
  const { view, problem } = state;
  const rehearsal = view?.mode === "simulated";
  render(
    html`
      <div class="stage ${view?.slide ? "" : "vivid"}">
        <header>
          <bdi class="room-title">${room.title}</bdi>
          ${rehearsal ? html`<span class="flag">${t("Rehearsal with simulated pupils")}</span>` : nothing}
          ${view && problem ? html`<span class="flag" role="alert">${problem}</span>` : nothing}
          ${fullScreenButton()}
        </header>
        ${view ? scene(view) : html`<section class="scene middle"><h1>${problem || "…"}</h1></section>`}
      </div>
    `,
    screen,
  );
  fit(screen);
}

keepFresh();
setInterval(() => state.view?.ends_in_ms && draw(), TICK_MS);
