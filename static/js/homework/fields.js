/** The fields for a closing time and for the chats to judge, when a room is opened or run again. */

import { formatOf } from "../shared/formats.js";
import { t } from "../shared/i18n.js";
import { html, nothing } from "../shared/lit.js";

const MINUTE_MS = 60_000;

/** As a datetime-local field has it. */
const local = (date) =>
  new Date(date - date.getTimezoneOffset() * MINUTE_MS).toISOString().slice(0, 16);

function inAWeek() {
  const date = new Date();
  date.setDate(date.getDate() + 7);
  date.setHours(18, 0);
  return local(date);
}

export const closingField = ({ closesAt = inAWeek() }, set) => html`
  <label class="field">
    ${t("The link closes")}
    <input type="datetime-local" required min=${local(new Date())} max="9999-01-01T00:00"
      value=${closesAt} @change=${({ target }) => set({ closesAt: target.value })} />
  </label>
`;

export const closingSettings = ({ closesAt = inAWeek() }) => ({
  closes_at: closesAt ? new Date(closesAt).toISOString() : null,
});

/** Offers those of `rooms` whose chats pupils could judge. */
export function chatsField(rooms, { chatsFrom }, set, id = "chats-from") {
  const lessons = rooms
    .filter((room) => room.mode === "live" && room.verdicts && formatOf(room).hasOwnChats)
    .filter((room) => !room.unwatched && !room.words_erased_at);
  if (!lessons.length) return nothing;
  const option = ({ code, name, title }) =>
    html`<option value=${code} .selected=${code === chatsFrom}>${name ?? title} (${code})</option>`;
  return html`
    <div class="field">
      <label for=${id}>${t("Chats to judge")}</label>
      <select id=${id} aria-describedby="${id}-hint" @change=${({ target }) => set({ chatsFrom: target.value })}>
        <option value="">${t("None")}</option>
        ${lessons.map(option)}
      </select>
      <small id="${id}-hint" class="muted">${t("Each pupil judges up to three of that room’s chats, but only those that you have read and marked as checked.")}</small>
    </div>
  `;
}

export const chatsSettings = ({ chatsFrom }) => ({ chats_from: chatsFrom || null });
