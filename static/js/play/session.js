/** Who this browser is in the room: joins, remembers the player, and connects as them. */

import { sendSignals } from "../online_study/signals.js";
import { callApi } from "../shared/api.js";
import { allStored, discardOnLeaving, forgetTab, stored } from "../shared/storage.js";
import { setSender } from "./commands.js";
import { connect } from "./connection.js";
import {
  forgetDraft,
  isPlaying,
  isPractice,
  onChange,
  receiveView,
  setPlayer,
  settings,
  state,
  unsentReports,
  update,
} from "./state.js";

const { code, recruiter } = settings;
const query = new URLSearchParams(location.search);
const fromLink = (name) => query.get(name)?.trim() || undefined;

const referral = recruiter && {
  external_id: fromLink(recruiter.id) ?? "",
  study_id: fromLink(recruiter.study),
  session_id: fromLink(recruiter.session),
};

export const externalId = referral?.external_id;

/** Whether this link can move a participant's place here, once their other browser is closed. */
export const canMovePlace = referral?.session_id?.length >= recruiter?.secretSessionChars;

const hasExternalId = Boolean(referral?.external_id);

// Local storage makes two tabs one player. A practice visit, or a study's link that lacks the
// participant's id, is kept in its tab alone, so that it never opens the last user's place.
const area = isPractice || (recruiter && !hasExternalId) ? "sessionStorage" : "localStorage";
const saved = stored(
  area,
  `arena.player.${code}${hasExternalId ? `.${referral.external_id}` : ""}`,
);

const forgetVisit = () => forgetTab(`.${code}`);

// Only a reload continues a practice visit. Any other arrival may be the next pupil.
if (isPractice) {
  if (performance.getEntriesByType("navigation")[0]?.type !== "reload") forgetVisit();
  discardOnLeaving(forgetVisit);
}

const tokenInAddress = () => new URLSearchParams(location.hash.slice(1)).get("token");

// A link with a new token changes only the hash, which by itself would not reload the page.
window.addEventListener("hashchange", () => tokenInAddress() && location.reload());

function remember(player) {
  saved.write({ ...player, seenAt: Date.now() });
  return saved.read() ?? player;
}

function markSeen({ token }) {
  const known = saved.read();
  if (known?.token === token) remember(known);
}

/** Who this browser was in other rooms, so that a reader is not dealt their own chat. */
const earlierTokens = () =>
  allStored("arena.player.")
    .sort((a, b) => b.seenAt - a.seenAt)
    .slice(0, settings.earlierTokens)
    .flatMap(({ token }) => token ?? []);

async function join() {
  const before = saved.read()?.token;
  const body = { ...referral, token: before, earlier_tokens: earlierTokens() };
  const joined = await callApi(`/${code}/players`, body);
  // Another tab may have joined meanwhile: a page on plain HTTP has no locks.
  return (!recruiter && saved.read()) || remember(joined);
}

async function identify() {
  const token = tokenInAddress();
  if (token) {
    history.replaceState(null, "", location.pathname + location.search);
    return remember({ token });
  }
  const find = async () => saved.read() ?? join();
  if (!navigator.locks) return find();
  // A browser that forbids storage refuses the lock too.
  const unlocked = (error) => (error instanceof DOMException ? find() : Promise.reject(error));
  return navigator.locks.request("arena.join", find).catch(unlocked);
}

export function joinAsNewPlayer() {
  saved.write(null);
  forgetDraft();
  location.reload();
}

const LONG_ABSENCE_MS = 15 * 60 * 1000;
const HEARTBEAT_MS = 5000;

const mayBeShared = !settings.recruiter && !isPractice;
let connection;
let seenAt;
let rejoined = false;

const wasLongGone = () => mayBeShared && Date.now() - seenAt > LONG_ABSENCE_MS;
const showRefusal = ({ code, message }) => update({ refusal: { error: code, message } });

function notePresence() {
  if (document.hidden || state.returning) return;
  // During a game, wait for the next view instead: reconnecting would count as a dropped link.
  if (wasLongGone()) return isPlaying(state.view) || connection.resume();
  seenAt = Date.now();
  markSeen(state.player);
}

function onView(frame) {
  if (isPlaying(frame)) seenAt = Date.now();
  if (state.returning || (wasLongGone() && !document.hidden)) update({ returning: true });
  else receiveView(frame);
}

/**
 * Disconnects until we know who is here, so that no round seats them under the old name. The last
 * user's report goes first, since a new player would discard it.
 */
function suspendWhileAsking() {
  if (state.returning && !unsentReports().length) connection.suspend();
}

export function continueAsSamePlayer() {
  seenAt = Date.now();
  markSeen(state.player);
  update({ returning: false, view: null });
  connection.resume();
}

/** Only a fresh page rejoins by its participant id, or two browsers would take turns for ever. */
function onRefused(refusal) {
  if (isPractice) forgetVisit();
  if (refusal.error === "unknown_room") forgetDraft();
  if (refusal.error !== "unknown_token" || !hasExternalId || state.view || rejoined) {
    return update({ refusal });
  }
  rejoined = true;
  join()
    .then((player) => setPlayer(player, area))
    .then(connection.resume, showRefusal);
}

function enter(player) {
  setPlayer(player, area);
  seenAt = player.seenAt ?? Date.now();
  connection = connect({
    code: settings.code,
    token: () => state.player.token,
    isInGame: () => isPlaying(state.view),
    onView,
    onStatus: (online) => online === state.online || update({ online }),
    onRefused,
  });
  setSender(connection.send);
  onChange(suspendWhileAsking);
  sendSignals();
  setInterval(notePresence, HEARTBEAT_MS);
}

export const startSession = () => identify().then(enter, showRefusal);
