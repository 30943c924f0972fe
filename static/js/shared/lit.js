export { live } from "../../vendor/lit-html/directives/live.js";
export { html, nothing, render } from "../../vendor/lit-html/lit-html.js";
