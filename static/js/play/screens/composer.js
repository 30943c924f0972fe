import { html, live, nothing } from "../../shared/lit.js";
import { notice } from "../../shared/notice.js";
import { canSay, length, say } from "../actions.js";
import { icon } from "../icons.js";
import { settings, state, updateDraft } from "../state.js";

// Safari ends a composition before it reports the Enter that ended it, under this key code.
const COMPOSING = 229;

function onKey(event) {
  if (event.key !== "Enter" || event.isComposing || event.keyCode === COMPOSING) return;
  event.preventDefault();
  say();
}

function onSubmit(event) {
  event.preventDefault();
  say();
}

function counter() {
  const left = settings.messageChars - length(state.draft.text);
  if (left > settings.messageChars / 5) return nothing;
  const text = left < 0 ? `${-left} too many` : `${left} left`;
  return html`<p class="counter tag ${left < 0 ? "bad" : ""}">${text}</p>`;
}

/** The box stays enabled out of turn, and Send never takes focus, so a phone's keyboard stays up. */
export const composer = (view) => html`
  <form class="composer" @submit=${onSubmit}>
    ${notice(state.problem)} ${counter()}
    <textarea
      rows="1"
      dir="auto"
      enterkeyhint="send"
      aria-label="Message"
      placeholder=${view.conversations[0].my_turn ? "Type a message" : "Wait for their message…"}
      .value=${live(state.draft.text)}
      @input=${(event) => updateDraft({ text: event.target.value })}
      @keydown=${onKey}
    ></textarea>
    <button
      class="primary"
      aria-label="Send"
      aria-disabled=${!canSay()}
      @mousedown=${(event) => event.preventDefault()}
    >
      ${icon("send")}
    </button>
  </form>
`;
