import { html, nothing } from "./lit.js";

export const notice = (text) => (text ? html`<p class="notice" role="alert">${text}</p>` : nothing);
