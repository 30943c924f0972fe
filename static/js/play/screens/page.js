import { html, nothing } from "../../shared/lit.js";
import { notice } from "../../shared/notice.js";
import { getReady, leave } from "../actions.js";
import { settings, state } from "../state.js";

function wayOut() {
  if (settings.practice) return html`<a class="small" href="/">Front page</a>`;
  if (!state.view || state.view.phase === "done" || state.fatal) return nothing;
  return html`<button class="quiet" @click=${leave}>Leave</button>`;
}

/** The frame of every screen outside the chat. */
export const page = (content, action = nothing) => html`
  <header class="bar">
    <img src="/static/icon.svg" alt="" width="32" height="32" />
    <div class="bar-title">
      <p><strong><bdi>${settings.practice ? "Turing Arena" : settings.title}</bdi></strong></p>
      <p class="small muted">${state.player?.name}</p>
    </div>
    ${wayOut()}
  </header>
  <div class="page"><div class="stack">${content}</div></div>
  <div class="dock stack">${notice(state.problem)}${action}</div>
`;

export const hero = (emblem, heading, text) => html`
  <div class="hero">
    <div class="emblem">${emblem}</div>
    <h1 tabindex="-1">${heading}</h1>
    <p class="muted">${text}</p>
  </div>
`;

export const readyButton = (label) =>
  html`<button class="primary" ?disabled=${state.busy} @click=${getReady}>${label}</button>`;
