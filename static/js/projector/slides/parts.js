import { t } from "../../shared/i18n.js";
import { html, nothing } from "../../shared/lit.js";
import { percent } from "../words.js";

// Lengths are attributes of drawings, since the pages' security policy forbids inline styles.
const along = (share) => `${share * 100}%`;

export const remark = (text, more) => html`
  <div class="remark">
    <p class="prompt">${text}</p>
    ${more ? html`<p class="lead">${more}</p>` : nothing}
  </div>
`;

export const noVerdicts = () =>
  remark(
    t("There are no verdicts to count."),
    t("Talk it over: how would you tell a program from a person?"),
  );

const whisker = ([low, high]) => html`
  <svg aria-hidden="true" class="whisker">
    <line x1=${along(low)} x2=${along(high)} y1="50%" y2="50%" />
    <line x1=${along(low)} x2=${along(low)} y1="30%" y2="70%" />
    <line x1=${along(high)} x2=${along(high)} y1="30%" y2="70%" />
  </svg>
`;

const bar = ({ label, share, interval, figure, detail, tone = "" }) => html`
  <li class=${tone}>
    <bdi class="bar-label">${label}</bdi>
    <div class="track">
      <svg aria-hidden="true" class="fill"><rect width=${along(share ?? 0)} height="100%" /></svg>
      ${interval ? whisker(interval) : nothing}
    </div>
    <div class="bar-figure">
      <strong>${figure ?? (share === null ? "–" : percent(share))}</strong>
      ${detail ? html`<small>${detail}</small>` : nothing}
      ${interval ? html`<span class="unseen">${interval.map(percent).join(" – ")}</span>` : nothing}
    </div>
  </li>
`;

export const bars = (rows) =>
  html`<ul class="bars ${rows.length > 5 ? "many" : ""}">${rows.map(bar)}</ul>`;

export const whiskerNote = () =>
  t(
    "The thin line shows where the true rate could lie (a 95% interval). The fewer the verdicts, the longer it is.",
  );

export const cards = (each) => html`
  <ul class="cards">
    ${each.map(([head, text]) => html`<li><strong>${head}</strong><p>${text}</p></li>`)}
  </ul>
`;
