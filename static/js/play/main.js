import { html, nothing, render } from "../shared/lit.js";
import { useConnection } from "./actions.js";
import { connect } from "./connection.js";
import { identify } from "./identity.js";
import { followKeyboard, settleAfterRender } from "./layout.js";
import { held, reveal } from "./screens/after-game.js";
import { game } from "./screens/game.js";
import { done, idle, joining, shutOut, waiting } from "./screens/lobby.js";
import { onChange, receiveView, root, settings, state, update } from "./state.js";

const SCREENS = { idle, waiting, chat: game, verdict: game, held, reveal, done };
const TICK_MS = 200;

function screen() {
  if (state.fatal) return shutOut();
  return state.view ? SCREENS[state.view.phase](state.view) : joining();
}

function draw() {
  const offline = html`<p class="strip offline" role="status">Reconnecting…</p>`;
  const practice = html`<p class="strip">Practice game · not counted in the results</p>`;
  render(
    html`${state.online || state.fatal ? nothing : offline}
      ${settings.practice ? practice : nothing} ${screen()}`,
    root,
  );
  settleAfterRender();
}

onChange(draw);
followKeyboard();
draw();
setInterval(() => state.view?.endsAt && draw(), TICK_MS);

identify(settings.code).then(
  (player) => {
    update({ player });
    useConnection(
      connect({
        code: settings.code,
        token: player.token,
        onView: receiveView,
        onStatus: (online) => update({ online }),
        onRefused: (fatal) => update({ fatal }),
      }),
    );
  },
  (error) => update({ fatal: error.message }),
);
