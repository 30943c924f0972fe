import { html, nothing } from "../shared/lit.js";
import { linesCard } from "./lines.js";
import { ratesCard } from "./rates.js";
import { roundCard } from "./round.js";

const PHASES = {
  idle: ["Not ready", ""],
  waiting: ["Ready", "good"],
  chat: ["Playing", "busy"],
  verdict: ["Playing", "busy"],
  held: ["Played", ""],
  reveal: ["Played", ""],
  done: ["Gone", ""],
};

function invitation({ code, join_url: joinUrl }) {
  const { host, hostname } = new URL(joinUrl);
  const onlyHere = /^(localhost$|127\.|\[::1\])/.test(hostname);
  const hint = html`
    <p class="small muted">
      Only this computer can join. For phones, restart with <code>arena serve --lan</code>. To try
      it here, use a different browser or profile for each player.
    </p>
  `;
  const qr = html`<img src="/api/rooms/${code}/qr.svg" alt="QR code to join" width="240" height="240" />`;
  return html`
    <section class="card stack invitation">
      <p>Go to <a href=${joinUrl} target="_blank"><strong>${host}</strong></a> and enter</p>
      <p class="room-code">${code}</p>
      ${onlyHere ? hint : qr}
    </section>
  `;
}

function playerRow({ name, phase, connected }) {
  const [label, tone] = connected || phase === "done" ? PHASES[phase] : ["Away", "bad"];
  return html`<li class="spread small">${name}<span class="tag ${tone}">${label}</span></li>`;
}

const playersCard = ({ players, counts }) => html`
  <section class="card stack">
    <div class="spread">
      <h2>Players</h2>
      <span class="muted">${counts.joined} joined · ${counts.connected} here</span>
    </div>
    ${
      players.length
        ? html`<ul class="roster">${players.map(playerRow)}</ul>`
        : html`<p class="muted">Nobody has joined yet.</p>`
    }
  </section>
`;

export const roomPage = (room) => html`
  <div class="spread">
    <h1><bdi>${room.title}</bdi></h1>
    <a href="#">All rooms</a>
  </div>
  <div class="columns">
    ${invitation(room)}
    <div class="stack">
      ${roundCard(room)} ${room.approves_lines ? linesCard(room) : nothing} ${playersCard(room)}
      ${ratesCard(room)}
    </div>
  </div>
`;
