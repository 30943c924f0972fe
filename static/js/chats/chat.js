/** One chat with its verdicts, on the screen and on paper. */

import { exchange } from "../explain/transcript.js";
import { t } from "../shared/i18n.js";
import { html, nothing, verbatim } from "../shared/lit.js";
import { CHIPS } from "../shared/words.js";
import { judgement, partner, sureness } from "./entry.js";
import { state, update } from "./state.js";

const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/['’]/g, "['’]");

/** The text with its labels, the suggested words and the words searched for highlighted. */
function marked(text, { suggestions }) {
  const kinds = {
    label: state.overview.labels.map((label) => `<${label}>`),
    suggested: suggestions.map(({ words }) => `${escaped(words)}(?![\\p{L}\\p{N}])`),
    hit: state.filters.text?.trim() ? [escaped(state.filters.text.trim())] : [],
  };
  const groups = Object.entries(kinds).filter(([, patterns]) => patterns.length);
  const pattern = new RegExp(
    groups.map(([x, all]) => `(?<${x}>${all.join("|")})`).join("|"),
    "giu",
  );
  const pieces = [];
  let done = 0;
  for (const found of text.matchAll(pattern)) {
    const [kind] = groups.find(([name]) => found.groups[name]);
    if (kind === "suggested" && /[a-z0-9]/i.test(text[found.index - 1] ?? "")) continue;
    pieces.push(text.slice(done, found.index), html`<mark class=${kind}>${found[0]}</mark>`);
    done = found.index + found[0].length;
  }
  return [...pieces, text.slice(done)];
}

const quotation = (text, chat) =>
  html`<blockquote><bdi translate="no">${marked(text, chat)}</bdi></blockquote>`;

function source({ source_room: room, source_game: game }) {
  const href = `/host/chats/${room}#${encodeURIComponent(game)}`;
  const link = html`<a href=${href} target="_blank">${t("Open the chat that they read")}</a>`;
  return html`<p>${t("A reader’s verdict")}. ${room ? link : nothing}</p>`;
}

function conversations(chat, { named, ...options }) {
  if (chat.source_game) return source(chat);
  const section = (conversation) => {
    const { label, name } = conversation;
    const messages = conversation.messages.map((x) => ({ ...x, marked: marked(x.text, chat) }));
    const heading = named ? [verbatim(label), ": ", partner(name)] : verbatim(label);
    return html`
      <div>
        ${chat.conversations.length > 1 ? html`<p class="explained-who">${heading}</p>` : nothing}
        ${
          messages.length
            ? exchange({ ...conversation, messages }, options)
            : html`<p class="step-note">${t("Nobody wrote anything.")}</p>`
        }
      </div>
    `;
  };
  return html`<div class="explained">${chat.conversations.map(section)}</div>`;
}

function outcome({ correct }) {
  if (correct === null) return html`<span class="tag">${t("No verdict")}</span>`;
  return html`<span class="tag ${correct ? "good" : "bad"}">${correct ? t("Right") : t("Wrong")}</span>`;
}

function verdict(given, chat) {
  const { chips, exclusion_reason: rule, reason } = given;
  const clues = chips?.map((chip) => CHIPS[chip]).join(", ");
  return html`
    <div class="stack verdict">
      <p class="actions">
        <strong>${[judgement(given), sureness(given)].filter(Boolean).join(" · ")}</strong>
        ${outcome(given)}
        ${rule ? html`<span class="tag">${t("Excluded")}: ${verbatim(rule)}</span>` : nothing}
      </p>
      ${reason ? quotation(reason, chat) : nothing}
      ${clues ? html`<p class="small muted">${t("Went by: {clues}", { clues })}</p>` : nothing}
    </div>
  `;
}

const answers = (chat) => html`
  <h3>${t("What its players wrote in forms")}</h3>
  ${chat.answers.map(
    ({ question, text }) =>
      html`<div><p class="small muted"><bdi>${question}</bdi></p>${quotation(text, chat)}</div>`,
  )}
`;

export const onScreen = (chat) => html`
  <div class="stack chat-words">
    ${conversations(chat, { named: true, open: state.open, onOpen: (open) => update({ open }) })}
    ${chat.verdicts.map((each) => verdict(each, chat))}
    ${chat.answers.length ? answers(chat) : nothing}
  </div>
`;

export function onPaper(chats) {
  const named = state.printsAnswers;
  const words = (chat) => html`
    ${conversations(chat, { named, open: null })}
    ${named ? chat.verdicts.map((each) => verdict(each, chat)) : nothing}
  `;
  const sheet = (chat, at) => html`
    <article class="stack">
      <h2>${t("Chat {n}", { n: at + 1 })}</h2>
      ${chat.printable ? words(chat) : html`<p>${t("Not printed: it has words of someone who did not agree to publication.")}</p>`}
    </article>
  `;
  return html`<div class="printed">${chats.map(sheet)}</div>`;
}
