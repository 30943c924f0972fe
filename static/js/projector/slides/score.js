import { t, tn } from "../../shared/i18n.js";
import { html, nothing } from "../../shared/lit.js";
import { outOf, percent, uncertainty } from "../words.js";
import { noVerdicts, remark } from "./parts.js";

const MOST_DOTS = 120;

/** One for each verdict, sorted, so that no dot stands for anybody. */
function dots(part, whole) {
  if (whole > MOST_DOTS) return nothing;
  const each = Array.from({ length: whole }, (_, n) => html`<i class=${n < part ? "on" : ""}></i>`);
  return html`<div class="dots ${whole > 40 ? "many" : ""}" aria-hidden="true">${each}</div>`;
}

const headline = (part, share, text, more) => html`
  <div class="headline">
    <p><strong>${percent(part / share.n)}</strong>${outOf(part, share.n)}</p>
    <div>
      ${dots(part, share.n)}
      <p class="prompt">${text}</p>
      <p class="lead">${more}</p>
    </div>
  </div>
  <p class="footnote">${uncertainty(share)}</p>
`;

function fooled({ n, judged_human: times }) {
  if (!n) return [t("Nobody judged a bot."), t("Another round would change that.")];
  if (!times)
    return [
      t("Nobody was fooled by a bot!"),
      t("But you were warned, and you were looking. Would you have noticed otherwise?"),
    ];
  return [
    tn("A bot fooled you once.", "A bot fooled you {n} times.", times),
    t("Tossing a coin would be right half of the time."),
  ];
}

export function score({ numbers: { overall } }) {
  if (!overall?.n) return noVerdicts();
  return headline(overall.correct, overall, ...fooled(overall.machines));
}

export function people({ numbers: { overall, published } }) {
  if (!overall?.n) return noVerdicts();
  const { n, judged_machine: times } = overall.people;
  if (!n) return remark(t("Nobody judged a real person."));
  const text = times
    ? tn(
        "Once, a real person was taken for a machine.",
        "{n} times, a real person was taken for a machine.",
        times,
      )
    : t("Every real person was recognised.");
  const study = published.find(({ witness }) => witness === "human");
  const comfort = t("It says more about the test than about the person.");
  const elsewhere =
    study &&
    t("In Jones and Bergen’s study, people were taken for machines in {rate} of games.", {
      rate: percent(1 - study.rate),
    });
  return headline(
    times,
    overall.people,
    text,
    [elsewhere, times && comfort].filter(Boolean).join(" "),
  );
}
