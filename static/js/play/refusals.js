import { t } from "../shared/i18n.js";

const TEXTS = new Map(
  Object.entries({
    blank: t("The message is blank. Type something first."),
    too_long: t("That is too long. Please shorten it."),
    invalid_text: t("That holds characters that cannot be sent."),
    not_your_turn: t("Wait for the other side’s message first."),
    chat_over: t("The chat has ended, so the message was not sent."),
    paused: t("The host has paused the game, so the message was not sent."),
    not_in_game: t("That game is over."),
    in_game: t("You are in a game. Finish it first."),
    done: t("You have finished in this room."),
    already_judged: t("Your verdict is already in, and cannot be changed."),
    too_early: t("In this game the verdict comes after the chat has ended."),
    too_late: t("The time for a verdict has run out."),
    no_such_form: t("These questions are no longer open."),
    invalid_answer: t("One of the answers does not fit its question."),
    form_first: t("Please answer the questions first."),
    unknown_room: t("This room no longer exists."),
    unknown_token: t("Your place is open in another browser, or this link is out of date."),
    room_locked: t("This room is not taking any more players."),
    room_full: t("This room is full. Ask the host."),
    missing_id: t(
      "This link does not have your participant id in it. Please go back to the site where you found the study, and open it from there.",
    ),
    already_playing: t(
      "This id has already begun a game. Go back to the browser that you used, or ask the researcher for a new link.",
    ),
    not_stored: t("The server could not save that. Please try again."),
    server_error: t("Something went wrong on the server. Please try again."),
  }),
);

/** The codes that are missing here answer commands that this page does not send. */
export const refusalText = ({ error, message }) => TEXTS.get(error) ?? message;
