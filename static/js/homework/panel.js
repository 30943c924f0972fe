/** Homework in the console: its main card, and the check of receipts. */

import { linkBox } from "../console/invitation.js";
import { act, state, update } from "../console/state.js";
import { callApi } from "../shared/api.js";
import { t, tn } from "../shared/i18n.js";
import { html, live, nothing, verbatim } from "../shared/lit.js";
import { dateAndTime } from "../shared/words.js";

const NEARBY =
  /^(localhost$|\[::1\]|(127|10)\.\d|(192\.168|169\.254|172\.(1[6-9]|2\d|3[01]))\.\d)|\.local$/;

/** The heading and text of the room's main card. */
export function homeworkStep({
  closes_at: closesAt,
  closed,
  locked,
  finished,
  counts,
  join_url: url,
}) {
  const time = closesAt && dateAndTime(closesAt);
  const open = time ? t("Open until {time}", { time }) : t("The homework is open");
  const progress = t("Begun: {joined}. Finished or left: {done}.", counts);
  if (closed || locked || finished)
    return {
      heading: t("The homework is closed"),
      text: `${progress} ${t("Those who have begun can still finish.")}`,
    };
  const advice = NEARBY.test(new URL(url).hostname)
    ? t(
        "This link works only on this network. For pupils at home, the server must be on the internet.",
      )
    : t(
        "Send pupils the link, and leave the server running. Look here every day for private notes.",
      );
  return {
    heading: open,
    text: `${progress} ${advice}`,
    more: linkBox(t("The link for pupils"), url),
  };
}

function work({ name, messages, ratings, verdicts }) {
  const done = [
    tn("{n} message", "{n} messages", messages),
    tn("{n} rating", "{n} ratings", ratings),
    verdicts && tn("{n} chat judged", "{n} chats judged", verdicts),
  ];
  return html`${verbatim(name)} · ${done.filter(Boolean).join(" · ")}`;
}

function mark({ valid, repeated }) {
  if (!valid) return html`<span class="tag bad">${t("Not found")}</span>`;
  return repeated
    ? html`<span class="tag marked">${t("Handed in twice")}</span>`
    : html`<span class="tag good">${t("Valid")}</span>`;
}

const row = (each) => html`
  <li class="spread">
    <div>
      <bdi translate="no">${each.line}</bdi>
      ${each.valid ? html`<p class="small muted">${work(each)}</p>` : nothing}
    </div>
    ${mark(each)}
  </li>
`;

export function receiptsCard({ code }) {
  const { text = "", found = [] } = state.receipts ?? {};
  const check = (event) => {
    event.preventDefault();
    act("receipts", async () => {
      const { receipts } = await callApi(`/${code}/receipts`, { text });
      update({ receipts: { ...state.receipts, found: receipts } });
    });
  };
  return html`
    <form class="card stack" @submit=${check}>
      <h2>${t("Check receipts")}</h2>
      <label for="receipts" class="small muted">${t("Type or paste them, one on each line. A name may stand beside each, and is not stored.")}</label>
      <textarea id="receipts" rows="3" required maxlength="50000" translate="no" spellcheck="false"
        .value=${live(text)} @input=${({ target }) => update({ receipts: { text: target.value } })}></textarea>
      <div class="actions"><button>${t("Check")}</button></div>
      <div role="status">${found.length ? html`<ul class="rows receipts">${found.map(row)}</ul>` : nothing}</div>
    </form>
  `;
}
