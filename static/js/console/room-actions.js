/** What the host does with a room as a whole: run it again, rename, finish, erase or delete it. */

import { chatsField, chatsSettings, closingField, closingSettings } from "../homework/fields.js";
import { callApi, fetchRoute } from "../shared/api.js";
import { t } from "../shared/i18n.js";
import { html, live, nothing } from "../shared/lit.js";
import { ask, openDialog } from "./dialog.js";
import { act, update } from "./state.js";

export const nameOf = ({ name, title }) => name ?? title;

/** A dialog with a field for a room's name. `save` gets what was typed. */
function askForName(heading, room, { name, label, save, more = () => nothing }) {
  let typed = name;
  const submit = (event) => {
    event.preventDefault();
    act("name", () => save(typed).then(() => update({ dialog: null })));
  };
  const onInput = ({ target }) => {
    typed = target.value;
  };
  const content = () => html`
    <form class="stack" @submit=${submit}>
      <div class="field">
        <label for="room-name">${t("A name that only you see, such as the class")}</label>
        <input id="room-name" maxlength="200" dir="auto" autocomplete="off" autofocus
          placeholder=${room.title} .value=${live(typed)} @input=${onInput} />
      </div>
      ${more()}
      <div class="actions"><button class="primary">${label}</button></div>
    </form>
  `;
  openDialog(heading, content);
}

async function runAgain(room) {
  // In the list of rooms, homework is known by being unwatched.
  const rooms = (room.homework ?? room.unwatched) ? (await callApi("")).rooms : [];
  const isUsed = !room.finished && (room.players > 0 || room.counts?.joined > 0);
  // A queue may be a study that is still recruiting.
  let finishes = isUsed && room.matching === "rounds";
  const toggle = ({ target }) => {
    finishes = target.checked;
  };
  const finishOption = () => html`
    <label class="option">
      <input type="checkbox" .checked=${live(finishes)} @change=${toggle} />
      <span>${t("Finish the old room")}<small>${t("It keeps its results, and takes no newcomers.")}</small></span>
    </label>
  `;
  const fields = {};
  const set = (typed) => Object.assign(fields, typed);
  const more = () => html`
    <p class="muted">${t("The new room has the same settings, a new code, and no players.")}</p>
    ${room.closes_at ? closingField(fields, set) : nothing}
    ${chatsField(rooms, fields, set, "new-chats-from")}
    ${isUsed ? finishOption() : nothing}
  `;
  async function save(name) {
    const settings = { ...(room.closes_at && closingSettings(fields)), ...chatsSettings(fields) };
    const { code } = await callApi("", { copy: room.code, settings });
    await callApi(`/${code}/name`, { name });
    if (finishes) await callApi(`/${room.code}/finish`, {});
    location.hash = code;
  }
  askForName(t("Run again"), room, { name: "", label: t("Open the room"), save, more });
}

function rename(room) {
  const save = (name) => callApi(`/${room.code}/name`, { name });
  askForName(t("Rename"), room, { name: room.name ?? "", label: t("Save"), save });
}

const toggleFinished = ({ code, finished }) =>
  act("finish", async () => {
    await callApi(`/${code}/${finished ? "reopen" : "finish"}`, {});
    update({ dialog: null });
  });

function eraseWords({ code }) {
  const erase = () => act("erase", () => fetchRoute(`/${code}/words`, { method: "DELETE" }));
  const consequence = t(
    "All that was typed in it is erased for good: chats, reasons, scripts and the words of private notes. Verdicts and rates stay, and the room is finished.",
  );
  ask(t("Erase the words of room {code}?", { code }), consequence, t("Erase them for good"), erase);
}

function deleteRoom({ code, matching }) {
  const erase = () =>
    act("delete", async () => {
      await fetchRoute(`/${code}`, { method: "DELETE" });
      location.hash = "";
    });
  const consequence =
    matching === "queue"
      ? t(
          "Its chats, verdicts and list of who is owed what are erased for good. Download what you need first.",
        )
      : t("Its chats, verdicts and results are erased for good. Download what you need first.");
  ask(t("Delete room {code}?", { code }), consequence, t("Delete it for good"), erase);
}

const action = (room, run, label, look = "") =>
  html`<button class=${look} @click=${() => run(room)}>${label}</button>`;

export const runAgainButton = (room, look) =>
  ["live", "pilot"].includes(room.mode)
    ? action(room, () => act("again", () => runAgain(room)), t("Run again"), look)
    : nothing;

/** `room` is a room's summary, or its entry in the list. */
export const roomActions = (room) => html`
  ${runAgainButton(room)} ${action(room, rename, t("Rename"))}
  ${action(room, toggleFinished, room.finished ? t("Reopen the room") : t("Finish the room"))}
  ${action(room, eraseWords, t("Erase the words, keep the counts"), "quiet")}
  ${action(room, deleteRoom, t("Delete the room"), "quiet")}
`;

export const roomTags = ({ finished, words_erased_at: erasedAt }) => html`
  ${finished ? html`<span class="tag">${t("Room finished")}</span>` : nothing}
  ${erasedAt ? html`<span class="tag">${t("Words erased")}</span>` : nothing}
`;
