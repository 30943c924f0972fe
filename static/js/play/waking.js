const SLEEP_MS = 10000;
const BEAT_MS = 1000;

/**
 * Calls back when the device has slept. A laptop's tab that was merely behind another does not
 * count: it has missed nothing, and a study may exclude games with a reconnection.
 */
export function onWaking(wake) {
  const handheld = matchMedia("(pointer: coarse)").matches;
  let awakeAt = Date.now();
  let slept = false;

  function beat() {
    slept ||= Date.now() - awakeAt > SLEEP_MS;
    if (!(handheld && document.hidden)) awakeAt = Date.now();
    if (!slept || document.hidden) return;
    slept = false;
    wake();
  }

  setInterval(beat, BEAT_MS);
  document.addEventListener("visibilitychange", beat);
}
