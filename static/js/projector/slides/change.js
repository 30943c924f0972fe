import { t, tn } from "../../shared/i18n.js";
import { html } from "../../shared/lit.js";
import { decimal, witnessName } from "../words.js";
import { remark } from "./parts.js";

function column(count, index, most) {
  const height = (count / most) * 100;
  return html`
    <li>
      <small>${count || ""}</small>
      <svg aria-hidden="true"><rect y="${100 - height}%" width="100%" height="${height}%" /></svg>
      <strong>${index + 1}</strong>
    </li>
  `;
}

const histogram = (title, mean, counts, most) => html`
  <div class="panel">
    <h2>${title} <strong class="mean">${t("average {mean}", { mean: decimal(mean) })}</strong></h2>
    <ol class="histogram">${counts.map((count, index) => column(count, index, most))}</ol>
  </div>
`;

function caution({ n, interval }) {
  const people = tn("{n} person rated it twice.", "{n} people rated it twice.", n);
  if (!interval) return people;
  const [low, high] = interval;
  const range = t("The true change could be anywhere from {low} to {high}.", {
    low: decimal(low),
    high: decimal(high),
  });
  return `${people} ${range} ${low <= 0 && high >= 0 ? t("So it may be luck.") : ""}`;
}

/** Of several programs, the one that was rated most often. The report has them all. */
export function change({ numbers: { ratings = {} } }) {
  const [name, rating] = Object.entries(ratings).sort(([, a], [, b]) => b.n - a.n)[0] ?? [];
  if (!rating?.n)
    return remark(
      t("Now you know its rules."),
      t("Rate it again on your phone, and watch this screen."),
    );
  const { before, after, counts_before: first, counts_after: second, fell, same, rose } = rating;
  const most = Math.max(...first, ...second);
  return html`
    <p class="lead">${t("How well {name} seemed to understand you, from 1 to 7", { name: witnessName(name) })}</p>
    <div class="panels even">
      ${histogram(t("Before"), before, first, most)} ${histogram(t("After"), after, second, most)}
    </div>
    <p class="lead">${t("Lower: {fell} · The same: {same} · Higher: {rose}", { fell, same, rose })}</p>
    <p class="footnote">${caution(rating)}</p>
  `;
}
