const NOTES_HZ = [660, 880, 1320];
const STEP_SECONDS = 0.14;
const RING_SECONDS = 0.6;

let audio;

/** A browser lets a page make sounds only after a click or a key. */
export function allowSound() {
  if (!window.AudioContext) return;
  audio ??= new AudioContext();
  audio.resume();
}

export function chime() {
  allowSound();
  if (!audio) return;
  NOTES_HZ.forEach((frequency, index) => {
    const start = audio.currentTime + index * STEP_SECONDS;
    const note = new OscillatorNode(audio, { frequency });
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setValueAtTime(0.25, start);
    volume.gain.exponentialRampToValueAtTime(0.001, start + RING_SECONDS);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + RING_SECONDS);
  });
}
