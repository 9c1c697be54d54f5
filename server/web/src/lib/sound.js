// Short tones, made on the spot so that there is no file to load.

import { settings } from "./settings.js";

/** Each tune's pitches in hertz. */
const TUNES = {
  x: [392],
  o: [294],
  start: [392, 587],
  offer: [659, 659],
  win: [523, 659, 784],
  draw: [440, 440],
  loss: [392, 330, 262],
};
const NOTE_SECONDS = 0.11;

/** @type {AudioContext | undefined} */
let audio;

/** Browsers allow sound only from a context that a gesture has started. */
function wake() {
  if (settings.muted || !window.AudioContext) return;
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume().catch(() => {});
}

addEventListener("click", wake, true);
addEventListener("keydown", wake, true);

/**
 * @param {keyof typeof TUNES} tune
 * @param {number} [delay] In seconds.
 */
export function sound(tune, delay = 0) {
  if (settings.muted || !audio) return;
  for (const [index, frequency] of TUNES[tune].entries()) {
    const start = audio.currentTime + delay + index * NOTE_SECONDS;
    const tone = new OscillatorNode(audio, { type: "triangle", frequency });
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setValueAtTime(0, start);
    volume.gain.linearRampToValueAtTime(0.16, start + 0.005);
    volume.gain.exponentialRampToValueAtTime(0.001, start + 0.18);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.2);
  }
}
