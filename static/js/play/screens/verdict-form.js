import { html, live } from "../../shared/lit.js";
import { notice } from "../../shared/notice.js";
import { giveVerdict } from "../actions.js";
import { icon } from "../icons.js";
import { settings, state, updateDraft } from "../state.js";

const choice = (value, label) => html`
  <label class="choice">
    <input
      type="radio"
      name="choice"
      .checked=${live(state.draft.choice === value)}
      @change=${() => updateDraft({ choice: value })}
    />
    <span>${icon(value)}${label}</span>
  </label>
`;

/** It has no value until it is touched: a default would be a number that nobody gave. */
function confidenceSlider() {
  const { confidence } = state.draft;
  const unset = confidence === null;
  const take = (event) => updateDraft({ confidence: event.target.valueAsNumber });
  return html`
    <div class="confidence">
      <label for="confidence">How sure are you?</label>
      <output class=${unset ? "muted" : ""}>${unset ? "Slide to say" : `${confidence}%`}</output>
      <input
        id="confidence"
        type="range"
        min="0"
        max="100"
        class=${unset ? "unset" : ""}
        .value=${live(String(confidence ?? 50))}
        @input=${take}
        @pointerup=${take}
      />
      <span class="small muted">Just guessing</span>
      <span class="small muted">Certain</span>
    </div>
  `;
}

function onSubmit(event) {
  event.preventDefault();
  giveVerdict();
}

export const verdictForm = (view) => html`
  <form class="sheet stack" @submit=${onSubmit}>
    <fieldset class="choices">
      <legend>Who was the witness?</legend>
      ${choice("human", "Human")} ${choice("machine", "Machine")}
    </fieldset>
    ${confidenceSlider()}
    <textarea
      rows="2"
      dir="auto"
      maxlength=${settings.reasonChars}
      aria-label="Your reason"
      placeholder="What made you think so?"
      .value=${live(state.draft.reason)}
      @input=${(event) => updateDraft({ reason: event.target.value })}
    ></textarea>
    ${notice(state.problem)}
    <button class="primary" ?disabled=${state.draft.unsent?.event === "verdict"}>
      ${view.phase === "chat" ? "End chat and give verdict" : "Give verdict"}
    </button>
  </form>
`;
