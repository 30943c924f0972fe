import { callApi } from "../shared/api.js";
import { html, live } from "../shared/lit.js";
import { notice } from "../shared/notice.js";
import { act, state, update } from "./state.js";
import { readTextFile } from "./text-file.js";

const open = (body) =>
  act("open", async () => {
    location.hash = (await callApi("", body)).code;
  });

async function onFile({ target: { files } }) {
  if (files.length) update({ study: await readTextFile(files[0]), problem: "" });
}

const ownStudy = () => html`
  <details>
    <summary>Use your own study file</summary>
    <div class="stack">
      <p class="small muted">
        <code>arena study new classroom</code> prints one to start from. Choose a file or paste it.
      </p>
      <input type="file" aria-label="Study file" @change=${onFile} />
      <textarea
        class="study-text"
        rows="8"
        spellcheck="false"
        aria-label="Study"
        .value=${live(state.study)}
        @input=${(event) => update({ study: event.target.value })}
      ></textarea>
      <button
        ?disabled=${state.busy || !state.study.trim()}
        @click=${() => open({ study: state.study })}
      >
        Open a room with this study
      </button>
    </div>
  </details>
`;

const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

const roomRow = ({ code, title, created_at: createdAt }) => html`
  <li class="spread">
    <a href="#${code}"><strong>${code}</strong> · <bdi>${title}</bdi></a>
    <span class="small muted">${when.format(new Date(createdAt))}</span>
  </li>
`;

export const roomsPage = (rooms) => html`
  <h1>Rooms</h1>
  <div class="columns even">
    <section class="card stack">
      <h2>Open a room</h2>
      <p class="muted">
        In a classroom room you start each three-minute round, and show the answers when the class
        is ready. About half of the witnesses are people; the others are ELIZA and Echo Bot.
      </p>
      <button class="primary" ?disabled=${state.busy} @click=${() => open({ preset: "classroom" })}>
        Open a classroom room
      </button>
      ${ownStudy()} ${notice(state.problem)}
    </section>
    <section class="card stack">
      <h2>Your rooms</h2>
      ${
        rooms.length
          ? html`<ul class="rows">${rooms.map(roomRow)}</ul>`
          : html`<p class="muted">None yet. Rooms and their results stay here after a restart.</p>`
      }
    </section>
  </div>
`;
