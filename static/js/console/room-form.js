/** Opens a room, from a preset or a study file. The presets' own values come from the server. */

import { chatsField, chatsSettings, closingField, closingSettings } from "../homework/fields.js";
import { callApi } from "../shared/api.js";
import { language as pageLanguage, t } from "../shared/i18n.js";
import { command, html, live, nothing } from "../shared/lit.js";
import { stored } from "../shared/storage.js";
import { botName, duration } from "../shared/words.js";
import { modelFields, modelSetting } from "./model-form.js";
import { act, state, update } from "./state.js";

const PRESETS = {
  classroom: [
    t("Human or machine?"),
    t("The 45-minute lesson. Pupils chat with a classmate or a bot, and guess which."),
  ],
  "eliza-effect": [
    t("Does it understand you?"),
    t("Pupils know it is a program, and rate it before and after seeing its rules."),
  ],
  stage: [
    t("The class against one witness"),
    t("For one computer and a projector. A volunteer outside the room, or a bot?"),
  ],
  homework: [
    t("Homework"),
    t("One link with a closing time. Each pupil talks to ELIZA alone, and hands in a receipt."),
  ],
  quick: [t("Party game"), t("Runs by itself. Two players judge each other, again and again.")],
  "jones-bergen-2024": [
    t("Study, two-party"),
    t("After Jones and Bergen 2024. People are paired as they arrive."),
  ],
  "jones-bergen-2025": [
    t("Study, three-party"),
    t("After Jones and Bergen 2025. A person and a bot, side by side."),
  ],
};

const BOTS = {
  eliza: t("spots a keyword, and answers from a script"),
  echo: t("says back what it heard"),
  tiny: t("remembers only ten lines"),
  cascade: t("small talk from a list of rules"),
  recall: t("reuses answers to similar questions"),
};

// In base64, this many still fit the server's limit for one request.
const MAX_FILE_BYTES = 700_000;

const MINUTES = [1, 2, 3, 4, 5, 7, 10];

const PRESET_SETTINGS = JSON.parse(document.getElementById("app").dataset.presets);
const LANGUAGES = JSON.parse(document.getElementById("app").dataset.languages);

const defaultsOf = (preset) => ({
  preset,
  minutes: PRESET_SETTINGS[preset].minutes,
  bots: PRESET_SETTINGS[preset].bots,
});

const remembered = stored("localStorage", "arena.room-form");
const school = remembered.read() ?? {};

const form = () =>
  state.form ?? {
    ...defaultsOf("classroom"),
    title: "",
    language: LANGUAGES.some(({ code }) => code === school.language)
      ? school.language
      : pageLanguage,
    helpText: school.helpText ?? "",
    // Kept apart, since a lesson's "come to my desk" is no help to a pupil at home.
    homeHelpText: school.homeHelpText ?? "",
  };

const set = (changes) => update({ form: { ...form(), ...changes }, problem: "" });

const chosenLanguage = () => LANGUAGES.find(({ code }) => code === form().language);

const isHomework = () => PRESET_SETTINGS[form().preset].homework;

const helpKey = () => (isHomework() ? "homeHelpText" : "helpText");

const speaks = (bot) => bot in chosenLanguage().bots;

const usualTitle = ({ preset }) => chosenLanguage().titles[preset] ?? PRESET_SETTINGS[preset].title;

const openRoom = (body) =>
  act("open", async () => {
    const { code } = await callApi("", body);
    const { language, helpText, homeHelpText } = form();
    if (body.preset) remembered.write({ language, helpText, homeHelpText });
    set({ title: "", chatsFrom: "" });
    location.hash = code;
  });

function filledForm() {
  const { preset, title, language, minutes, bots, echoRepeats, acrossHalves } = form();
  const settings = {
    title: title.trim() || usualTitle(form()),
    language,
    minutes,
    bots: bots.filter(speaks),
    echo_repeats: Boolean(echoRepeats),
    across_halves: Boolean(acrossHalves && PRESET_SETTINGS[preset].pairsInRounds),
    help_text: form()[helpKey()],
    model: modelSetting(),
    ...(isHomework() && { ...closingSettings(form()), ...chatsSettings(form()) }),
  };
  return { preset, settings };
}

function submit(event) {
  event.preventDefault();
  const filled = filledForm();
  if (filled.settings.bots.length || filled.settings.model) openRoom(filled);
  else update({ problem: t("Choose at least one bot.") });
}

const option = (type, name, checked, change, label, text, disabled = false) => html`
  <label class="option">
    <input type=${type} name=${name} .checked=${live(Boolean(checked))} ?disabled=${disabled}
      @change=${({ target }) => change(target.checked)} />
    <span>${label}<small>${text}</small></span>
  </label>
`;

const presetOption = ([preset, [label, text]]) =>
  option("radio", "preset", form().preset === preset, () => set(defaultsOf(preset)), label, text);

function botOption([bot, text]) {
  const others = form().bots.filter((each) => each !== bot);
  const change = (on) => set({ bots: on ? [...others, bot] : others });
  const chosen = form().bots.includes(bot) && speaks(bot);
  return option(
    "checkbox",
    bot,
    chosen,
    change,
    botName(bot),
    speaks(bot) ? text : t("English only"),
    !speaks(bot),
  );
}

const switchFor = (key, label, text) =>
  option("checkbox", key, form()[key], (on) => set({ [key]: on }), label, text);

const menu = (label, key, choices, read = String) => html`
  <div class="field">
    <label for=${key}>${label}</label>
    <select id=${key} @change=${({ target }) => set({ [key]: read(target.value) })}>
      ${choices.map(([value, text]) => html`<option value=${value} .selected=${value === form()[key]}>${text}</option>`)}
    </select>
  </div>
`;

const helpField = (values) => html`
  <div class="field">
    <label for="help-text">${t("Your school’s help text")}</label>
    <textarea id="help-text" translate="no" rows="3" maxlength="2000" aria-describedby="help-hint"
      .value=${live(values[helpKey()])} @input=${({ target }) => set({ [helpKey()]: target.value })}></textarea>
    <small id="help-hint" class="muted">
      ${isHomework() ? t("Nobody watches homework, so say whom a pupil can contact, even at night. They see this at the start, and if they write something worrying. If you leave it empty, they are pointed to a helpline.") : t("A pupil sees this when their message suggests self-harm or abuse, and is not sent. Say who can help. If you leave it empty, they are told to talk to you or someone they trust.")}
    </small>
  </div>
`;

const moreOptions = ({ preset, bots, helpText }) => html`
  <details>
    <summary>${t("More options")} ${helpText.trim() ? html`<span class="tag good">${t("Help text set")}</span>` : nothing}</summary>
    <div class="stack">
      ${bots.includes("echo") ? switchFor("echoRepeats", t("Echo Bot may repeat other pupils’ lines"), t("Only those that you approve between rounds. It makes Echo Bot harder to spot.")) : nothing}
      ${PRESET_SETTINGS[preset].pairsInRounds ? switchFor("acrossHalves", t("Pair people across the room"), t("Pupils say which half they sit in, so that neighbours do not chat with each other.")) : nothing}
      ${isHomework() ? nothing : helpField(form())}
    </div>
  </details>
`;

export const roomForm = () => html`
  <form class="stack room-form" @submit=${submit}>
    <fieldset class="options"><legend>${t("What shall we play?")}</legend>${Object.entries(PRESETS).map(presetOption)}</fieldset>
    <div class="fields">
      <div class="field">
        <label for="title">${t("Title")}</label>
        <input id="title" maxlength="200" dir="auto" autocomplete="off" placeholder=${usualTitle(form())}
          .value=${live(form().title)} @input=${({ target }) => set({ title: target.value })} />
      </div>
      ${menu(
        t("Language"),
        "language",
        LANGUAGES.map(({ code, name }) => [code, name]),
      )}
      ${menu(
        t("Each chat"),
        "minutes",
        MINUTES.map((n) => [n, duration(60 * n)]),
        Number,
      )}
    </div>
    <fieldset class="options bots"><legend>${t("Bots")}</legend>${Object.entries(BOTS).map(botOption)}</fieldset>
    ${isHomework() ? [closingField(form(), set), chatsField(state.rooms, form(), set), helpField(form())] : nothing}
    ${modelFields(filledForm)}
    ${isHomework() ? nothing : moreOptions(form())}
    <button class="primary next">${t("Open the room")}</button>
  </form>
`;

/** The server decodes the bytes, so that a file reads here as it does on the command line. */
function onFile({ target }) {
  const [file] = target.files;
  if (!file) return;
  act("study-file", async () => {
    if (file.size > MAX_FILE_BYTES)
      throw new Error(t("A study file may have at most 700,000 bytes."));
    const bytes = new Uint8Array(await file.arrayBuffer());
    const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    update({ study: (await callApi("/study-text", { file: base64 })).study });
  });
}

export const ownStudy = () => html`
  <details>
    <summary>${t("Use your own study file")}</summary>
    <div class="stack">
      <p class="small muted">
        ${t("{command} prints one to start from. Choose a file or paste it.", { command: command("arena study new classroom") })}
      </p>
      <input type="file" aria-label=${t("Study file")} @change=${onFile} />
      <textarea
        class="study-text"
        rows="8"
        translate="no"
        spellcheck="false"
        aria-label=${t("Study")}
        .value=${live(state.study)}
        @input=${(event) => update({ study: event.target.value })}
      ></textarea>
      <button ?disabled=${!state.study.trim()} @click=${() => openRoom({ study: state.study })}>
        ${t("Open a room with this study")}
      </button>
    </div>
  </details>
`;
