import { tn } from "./i18n.js";

export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export function minutesAndSeconds(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

export const duration = (seconds) =>
  seconds % 60
    ? tn("{n} second", "{n} seconds", seconds)
    : tn("{n} minute", "{n} minutes", seconds / 60);
