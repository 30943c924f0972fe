import { html } from "../../shared/lit.js";

export const bubble = ({ mine, text }, extra = "") => html`
  <p class="bubble ${mine ? "mine" : ""} ${extra}">
    <span class="unseen">${mine ? "You:" : "They:"}</span><bdi>${text}</bdi>
  </p>
`;

export const messages = (conversation) => html`
  <div class="messages" role="log" aria-label="Messages">
    ${conversation.messages.map((message) => bubble(message))}
  </div>
`;
