import { t } from "../shared/i18n.js";

const WORDING = {
  invalid_script: () => t("The script has an error. Mend that first."),
  too_long: () => t("That is too long. Please shorten it."),
  too_fast: () => t("The workshop is busy. Try again in a moment."),
  blank: () => t("Type something first."),
  invalid_text: () => t("The text holds characters that cannot be saved."),
  unknown_token: () => t("Join the room first. Then the workshop is open to you."),
  done: () => t("You have left this room."),
  not_stored: () => t("The server could not save that. Please try again."),
};

/** A help text, and anything unforeseen, stays in the server's words. */
export const problemText = (error) => WORDING[error.code]?.() ?? error.message;
