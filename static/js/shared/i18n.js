/** Translation. Give `t` and `tn` plain string literals, so that the catalogues can be checked. */

const { entries, pluralForms } = JSON.parse(document.getElementById("catalogue").textContent);
const translations = new Map(Object.entries(entries));

export const language = document.documentElement.lang;

const fill = (text, values) => text.replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);

export const t = (text, values = {}) => fill(translations.get(text) ?? text, values);

/** `{n}` stands for the number, unless `values` has its own. */
export function tn(singular, plural, n, values = {}) {
  const form = pluralForms?.[n < 100 ? n : 100 + (n % 100)] ?? 1;
  const text = translations.get(singular)?.[form] ?? (n === 1 ? singular : plural);
  return fill(text, { n, ...values });
}
