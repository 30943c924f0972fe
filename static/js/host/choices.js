/** What the short form offers. The presets' own values come from the server. */

export const PRESETS = {
  classroom: [
    "Human or machine?",
    "The 45-minute lesson. Pupils chat with a classmate or a bot, and guess which.",
  ],
  "eliza-effect": [
    "Does it understand you?",
    "Pupils know it is a program, and rate it before and after seeing its rules.",
  ],
  quick: ["Party game", "Runs by itself. Two players judge each other, again and again."],
  "jones-bergen-2024": [
    "Study, two-party",
    "After Jones and Bergen 2024. People are paired as they arrive.",
  ],
  "jones-bergen-2025": [
    "Study, three-party",
    "After Jones and Bergen 2025. A person and a bot, side by side.",
  ],
};

export const BOTS = {
  eliza: { name: "ELIZA", text: "turns your words into questions" },
  echo: { name: "Echo Bot", text: "says back what it heard" },
  tiny: { name: "Tiny Bot", text: "remembers only ten lines" },
  cascade: { name: "Cascade", text: "small talk from a list of rules", englishOnly: true },
  recall: { name: "Recall", text: "reuses answers to similar questions", englishOnly: true },
};

export const LANGUAGES = { en: "English", de: "Deutsch", es: "Español" };

export const MINUTES = [1, 2, 3, 4, 5, 7, 10];
