/** What templates cannot say: focus, scrolling and sizes. */

import { root, state } from "./state.js";

const previous = {};

function changed(name, value) {
  const differs = previous[name] !== value;
  previous[name] = value;
  return differs;
}

export function settleAfterRender() {
  const { view, draft } = state;
  const box = root.querySelector(".composer textarea");
  const newScreen = changed("screen", `${view?.game} ${view?.phase} ${draft.deciding}`);
  if (newScreen) {
    // On a touch screen, focus in the box would raise the keyboard over the briefing.
    const target = box && matchMedia("(pointer: fine)").matches ? box : root.querySelector("h1");
    target?.focus({ preventScroll: true });
  }
  if (changed("text", box && draft.text) && box) {
    box.style.height = "auto";
    box.style.height = `${box.scrollHeight + box.offsetHeight - box.clientHeight}px`;
  }
  if (changed("bubbles", `${view?.conversations[0]?.messages.length} ${draft.unsent?.data.id}`)) {
    root.querySelector(".scroller")?.scrollTo({ top: 0 });
  }
}

/** iOS lays its keyboard over the page, so the page shrinks itself to what is still visible. */
export function followKeyboard() {
  const viewport = window.visualViewport;
  const fit = () => {
    if (viewport.scale > 1.01) return;
    root.style.setProperty("--viewport-height", `${viewport.height}px`);
    root.style.setProperty("--viewport-top", `${viewport.offsetTop}px`);
  };
  viewport?.addEventListener("resize", fit);
  viewport?.addEventListener("scroll", fit);
}
