import { html, live } from "../../shared/lit.js";

/** A radio button or a checkbox, drawn as a tile. */
export const option = (type, name, label, checked, onChange) => html`
  <label class="choice">
    <input type=${type} name=${name} .checked=${live(checked)} @change=${onChange} />
    <span>${label}</span>
  </label>
`;
