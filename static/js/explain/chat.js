import { t } from "../shared/i18n.js";
import { html, nothing } from "../shared/lit.js";
import { request } from "./request.js";
import { transcript } from "./transcript.js";

const chats = new Map();

function load({ code, token, game }, redraw) {
  const chat = { game: null, failed: false, open: null };
  chats.set(game, chat);
  request({ code, token }, `/games/${game}`)
    .then(
      (answer) => Object.assign(chat, { game: answer }),
      () => Object.assign(chat, { failed: true }),
    )
    .then(() => redraw());
  return chat;
}

/** A player's own chat in the game with the id `game`, once that is revealed to them. */
export function explainedChat(where, redraw) {
  const chat = chats.get(where.game) ?? load(where, redraw);
  if (chat.failed) {
    const again = () => {
      chats.delete(where.game);
      redraw();
    };
    return html`<button type="button" @click=${again}>${t("The chat did not load. Try again")}</button>`;
  }
  if (!chat.game) return html`<p class="step-note" role="status">${t("Loading the chat…")}</p>`;
  const onOpen = (n) => {
    chat.open = n;
    redraw();
    // Closing another trace above may have moved this one out of sight.
    requestAnimationFrame(() =>
      document.activeElement?.closest(".traced.open")?.scrollIntoView({ block: "nearest" }),
    );
  };
  const traced = chat.game.conversations.some(({ messages }) => messages.some((x) => x.trace));
  const hint = t("Pick a reply to see how it was made.");
  return html`
    ${traced ? html`<p class="explained-hint">${hint}</p>` : nothing}
    ${transcript(chat.game, { open: chat.open, onOpen })}
  `;
}
