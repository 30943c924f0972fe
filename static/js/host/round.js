import { callApi } from "../shared/api.js";
import { html, nothing } from "../shared/lit.js";
import { notice } from "../shared/notice.js";
import { count, minutesAndSeconds } from "../shared/words.js";
import { act, state } from "./state.js";

function describe({ matching, state: stage, round, counts }) {
  const playing = count(counts.playing, "player");
  const ready = `${count(counts.ready, "player")} ready.`;
  if (matching === "queue")
    return ["Pairing people as they arrive", `${playing} in a game. ${ready}`];
  if (stage === "chat") return [`Round ${round}: chatting`, `${playing} in a game. ${ready}`];
  if (stage === "verdict") return [`Round ${round}: verdicts`, `${playing} in a game. ${ready}`];
  return [round ? `Round ${round} is over` : "Waiting for players", ready];
}

function startButton({ code, round, counts, state: stage }) {
  const start = () => {
    const question = "Some players are still in a game, and would miss this round. Start anyway?";
    if (stage === "open" || confirm(question)) act("round", () => callApi(`/${code}/rounds`, {}));
  };
  return html`
    <button
      class=${stage === "open" ? "primary" : ""}
      ?disabled=${state.busy === "round" || !counts.ready}
      @click=${start}
    >
      Start round ${round + 1}
    </button>
  `;
}

const revealButton = ({ code, answers_held: answersHeld }) => html`
  <button
    ?disabled=${state.busy === "reveal" || !answersHeld}
    @click=${() => act("reveal", () => callApi(`/${code}/reveal`, {}))}
  >
    Show the answers
  </button>
`;

export function roundCard(room) {
  const [heading, text] = describe(room);
  const inRounds = room.matching === "rounds";
  const countdown = html`<strong class="countdown">${minutesAndSeconds(room.ends_in_ms)}</strong>`;
  return html`
    <section class="card stack">
      <div class="spread">
        <div>
          <h2>${heading}</h2>
          <p class="muted">${text}</p>
        </div>
        ${inRounds && room.ends_in_ms !== null ? countdown : nothing}
      </div>
      ${notice(state.problem || room.problem)}
      <div class="actions">
        ${inRounds ? startButton(room) : nothing}
        ${["host", "end"].includes(room.reveal) ? revealButton(room) : nothing}
      </div>
    </section>
  `;
}
