const SIZES = [1.2, 1.1, 1, 0.9, 0.8, 0.75, 0.7, 0.65, 0.6, 0.55, 0.5];

/** Nobody stands at the projector to scroll, so a list gets the largest type in which it fits. */
export function fit(screen) {
  for (const list of screen.querySelectorAll("[data-fit]")) {
    for (const size of SIZES) {
      list.style.fontSize = `${size}em`;
      if (list.scrollHeight <= list.clientHeight && list.scrollWidth <= list.clientWidth) break;
    }
  }
}
