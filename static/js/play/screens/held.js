import { t } from "../../shared/i18n.js";
import { html } from "../../shared/lit.js";
import { icon } from "../icons.js";
import { settings, state } from "../state.js";
import { links } from "./links.js";
import { hero, nextButton, page } from "./page.js";
import { results } from "./results.js";
import { reread } from "./transcript.js";

const disclosed = settings.format === "disclosed";

const WHEN_REVEALED = {
  host: disclosed
    ? t("The host will show how it works.")
    : t("The host will show the answers. Keep it to yourself until then!"),
  end: t("The answers come at the end."),
  never: t("This study does not show the answers."),
};

/** For someone who reported the chat, or whom the host took out of it. */
export const steppedOut = () =>
  state.draft.reported
    ? hero(
        icon("flag"),
        t("Thank you for telling us"),
        t("The host has your report, and you are out of that chat."),
      )
    : hero(
        icon("flag"),
        t("That chat has been stopped"),
        t("If it upset you, please talk to someone you trust."),
      );

function outcome(view) {
  const when = WHEN_REVEALED[settings.reveal];
  if (!view.conversations.length) return steppedOut();
  if (view.role === "witness" || disclosed) return hero(icon("tick"), t("That’s the game"), when);
  if (view.voted) return hero(icon("tick"), t("Your verdict is in"), when);
  return hero(icon("clock"), t("Time ran out for a verdict"), when);
}

export const held = (view) =>
  page(html`${outcome(view)}${reread(view)}${results()}${links(view)}`, nextButton());
