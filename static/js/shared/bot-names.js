const NAMES = new Map([
  ["eliza", "ELIZA"],
  ["cascade", "Cascade"],
  ["echo", "Echo Bot"],
  ["tiny", "Tiny Bot"],
  ["recall", "Recall"],
]);

export const botName = (name) => NAMES.get(name) ?? name;
