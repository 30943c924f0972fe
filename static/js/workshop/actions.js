import { request } from "../explain/request.js";
import { t } from "../shared/i18n.js";
import { problemText } from "./problems.js";
import { me, savedDraft, settings, state, update } from "./state.js";

const TYPING_PAUSE_MS = 600;
const RETRY_MS = 1500;
const FINAL = ["unknown_token", "done", "unknown_room", "no_workshop"];
const PASSING = ["too_fast", "unreachable"];

let line = Promise.resolve();
let checkTimer;
let starter;

/** The server gives each player one place in its line, so requests go one after another. */
export function ask(path, body) {
  const answer = line.then(() => request(me, `/workshop${path}`, body));
  line = answer.catch((error) => FINAL.includes(error.code) && bar(error));
  return answer;
}

export const bar = (error) => update({ barred: problemText(error) });

function checkAfter(ms) {
  clearTimeout(checkTimer);
  checkTimer = setTimeout(check, ms);
}

function tooLong() {
  const problem = t("The script is longer than {n} characters.", { n: settings.scriptChars });
  return { level: "error", line: 1, column: 1, problem, cure: t("Take some lines out.") };
}

async function check() {
  const { script } = state;
  const settle = (faults) =>
    script === state.script && update({ faults, checked: script, problem: "" });
  if ([...script].length > settings.scriptChars) return settle([tooLong()]);
  try {
    settle((await ask("/check", { script })).faults);
  } catch (error) {
    if (error.code !== "too_fast") update({ problem: problemText(error) });
    if (PASSING.includes(error.code)) checkAfter(RETRY_MS);
  }
}

/** Without what an editor does not show, as the server will store it. */
export function edit(text, discarded = null) {
  const script = text.replace(/[\ufeff\u200b]/g, "");
  savedDraft.write(script);
  update({ script, discarded });
  checkAfter(TYPING_PAUSE_MS);
}

export const startAgain = () => edit(starter, state.script);

const takeStanding = ({ submitted, entered_as: enteredAs }) => update({ submitted, enteredAs });

export const refreshStanding = () => ask("").then(takeStanding, () => {});

export async function submit() {
  update({ submitting: true, problem: "" });
  await ask("/submit", { script: state.script }).then(takeStanding, (error) =>
    update({ problem: problemText(error), pane: "write" }),
  );
  update({ submitting: false });
}

export async function load() {
  try {
    const example = await fetch(new URL(`starters/${settings.language}.txt`, import.meta.url));
    starter = (await example.text()).replaceAll("\r\n", "\n");
    takeStanding(await ask(""));
  } catch (error) {
    if (state.barred || FINAL.includes(error.code)) return;
    update({ problem: t("The server cannot be reached. Check the connection.") });
    setTimeout(load, RETRY_MS);
    return;
  }
  update({ script: savedDraft.read() ?? state.submitted ?? starter, problem: "" });
  check();
}
