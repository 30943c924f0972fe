import { html, nothing } from "../../shared/lit.js";
import { minutesAndSeconds } from "../../shared/words.js";

const STEPS = {
  joined: "Joined",
  consented: "Consented",
  passed_check: "Passed the check",
  waited: "Reached the lobby",
  played: "Began a game",
  surveyed: "Answered the survey",
};

export const EXITS = {
  completed: "Completed",
  partner_left: "Partner left",
  no_partner: "No partner",
  no_consent: "No consent",
  failed_check: "Failed the check",
  left: "Left",
  removed: "Removed",
};

const bar = (label, value, most, text) => html`
  <tr>
    <th scope="row"><bdi>${label}</bdi></th>
    <td class="bar"><progress aria-hidden="true" max=${Math.max(most, 1)} value=${value}></progress></td>
    <td>${text}</td>
  </tr>
`;

const figure = (label, value) => html`<div><dt>${label}</dt><dd>${value}</dd></div>`;

const clock = (seconds) => minutesAndSeconds(1000 * seconds);

const waiting = (waits) => html`
  <h3>Wait for a game</h3>
  <dl class="study-figures">
    ${figure("Median", clock(waits.median_s))} ${figure("Nine in ten within", clock(waits.p90_s))}
    ${figure("Longest", clock(waits.max_s))}
  </dl>
`;

export function funnelCard({ funnel, exits, no_exit: noExit, withdrawn, waits }) {
  const step = ({ step, players }) => bar(STEPS[step], players, funnel[0].players, players);
  const taken = Object.keys(EXITS).filter((reason) => exits[reason] || reason === "completed");
  return html`
    <section class="card stack">
      <h2>Participants' way</h2>
      <table class="study-bars"><tbody>${funnel.map(step)}</tbody></table>
      <h3>Ways out</h3>
      <dl class="study-figures">
        ${taken.map((reason) => figure(EXITS[reason], exits[reason]))}
        ${figure("Under way or dropped out", noExit)}
      </dl>
      ${withdrawn ? html`<p class="small muted">Of all these, ${withdrawn} withdrew their data.</p>` : nothing}
      ${waits ? waiting(waits) : nothing}
    </section>
  `;
}

export function witnessesCard({ witnesses }) {
  const most = Math.max(...witnesses.map(({ verdicts }) => verdicts));
  const row = ({ name, verdicts, target }) =>
    bar(name, verdicts, target ?? most, target ? `${verdicts} of ${target}` : verdicts);
  return html`
    <section class="card stack">
      <h2>Verdicts for each witness</h2>
      <table class="study-bars"><tbody>${witnesses.map(row)}</tbody></table>
      <p class="small muted">Without interrupted games, silent witnesses and withdrawals.</p>
    </section>
  `;
}
