import { SLIDES, slide } from "../projector/slide.js";
import { html, nothing } from "../shared/lit.js";
import { notice } from "../shared/notice.js";
import { download } from "./files.js";
import { chatPicker, choose, reasonPicker } from "./picks.js";
import { state } from "./state.js";

const STEP_OF_KEY = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };

const PROMPTS = {
  score:
    "Ask: is that better or worse than you expected? Games with a silent witness do not count.",
  rates: "Where two thin lines overlap a lot, the difference may be luck.",
  people: "Ask: why might a real person sound like a machine? Do not ask who it was.",
  confidence: "Ask: did feeling sure mean being right?",
  chips: "Ask: which of these clues could a better bot fake?",
  eliza: "Ask: why does a therapist make an easy role for a program?",
  steps: "Ask: at which step does it understand anything?",
  tricks: "Let pupils try these, in the workshop or in another round.",
  change: "The chart follows the second ratings as they come in.",
  effect: "Ask: did it ever feel as if someone was there?",
  questions: "Give pairs two minutes, then collect answers.",
};

export function chapterOf(name) {
  if (["change", "effect", "questions"].includes(name)) return "Debrief";
  return ["transcript", "eliza", "steps", "tricks"].includes(name) ? "Explain" : "Reveal";
}

const neighbour = ({ slides, slide: { name } }, by) => slides[slides.indexOf(name) + by];

const step = (by) => choose((room) => ({ name: neighbour(room, by) ?? room.slide.name }));

export function onKey(event) {
  const by = STEP_OF_KEY[event.key];
  const taken = event.altKey || event.ctrlKey || event.metaKey || state.dialog;
  const typing = event.target.closest("textarea, select, input:not([type=checkbox])");
  if (!by || taken || typing || !state.room?.slide.name) return;
  event.preventDefault();
  step(by);
}

function preview({ slide: { name } }) {
  if (name === "transcript" || state.projected?.slide?.name !== name) return nothing;
  return html`<div class="screen preview" aria-hidden="true"><div class="stage">${slide(state.projected)}</div></div>`;
}

function jumpMenu({ slides, slide: { name } }) {
  const option = (each, index) =>
    html`<option value=${each} .selected=${each === name}>${index + 1}. ${SLIDES[each][0]}</option>`;
  const jump = ({ target: { value } }) => choose(() => ({ name: value }));
  return html`<select aria-label="Go to slide" @change=${jump}>${slides.map(option)}</select>`;
}

export function presenter(room) {
  const { name } = room.slide;
  const next = neighbour(room, 1);
  const last = state.busy === "report.html" ? "Preparing the report…" : "Download the report";
  return html`
    <section class="card stack now">
      <div class="spread">
        <h2 aria-live="polite">${SLIDES[name][0]}</h2>
        <span class="small muted">${room.slides.indexOf(name) + 1} of ${room.slides.length} on the projector</span>
      </div>
      <div class="actions">
        <button class="primary next" @click=${() => (next ? step(1) : download(room, "report.html"))}>
          ${next ? "Next slide" : last}
        </button>
        <button ?disabled=${!neighbour(room, -1)} @click=${() => step(-1)}>Back</button>
        <button class="quiet" @click=${() => choose(() => ({ name: null }))}>Stop presenting</button>
      </div>
      ${notice(!state.dialog && state.problem)}
      ${PROMPTS[name] ? html`<p class="muted">${PROMPTS[name]}</p>` : nothing}
      ${name === "reasons" ? reasonPicker(room) : nothing}
      ${name === "transcript" ? chatPicker(room) : nothing}
      ${preview(room)}
      <div class="spread">${jumpMenu(room)}<span class="small muted keys">The arrow keys step through the slides.</span></div>
    </section>
  `;
}
