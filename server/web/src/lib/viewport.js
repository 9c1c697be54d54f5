// The part of the window that can be seen. Media queries do not notice an iPhone's keyboard.

import { redraw } from "./redraw.js";
import { isTyping } from "./steady.js";

/** Below this height the top bar and the rest cannot stand above and under a board. */
const LOW_PX = 440;
/** From this size on, a game's moves and terms have a place of their own. */
const ROOMY = { width: 800, height: 600 };
/** A tap that ends the typing must find its control where it was. */
const KEYBOARD_CLOSES_MS = 400;

export function watchViewport() {
  window.visualViewport?.addEventListener("resize", measure);
  window.visualViewport?.addEventListener("scroll", measure);
  addEventListener("resize", measure);
  addEventListener("focusin", () => isTyping() && measure());
  addEventListener("focusout", () => setTimeout(measure, KEYBOARD_CLOSES_MS));
  measure();
}

function measure() {
  const { clientWidth: width, dataset, style } = document.documentElement;
  const { height: seen = innerHeight, scale = 1, offsetTop = 0 } = window.visualViewport ?? {};
  // Pinching in must not rearrange anything.
  const height = Math.round(seen * scale);
  style.setProperty("--height", `${height}px`);
  style.setProperty("--top", `${scale > 1.01 ? 0 : offsetTop}px`);
  dataset.shape = shapeOf(width, height);
  redraw();
}

/**
 * @param {number} width
 * @param {number} height
 */
function shapeOf(width, height) {
  if (height < LOW_PX && isTyping()) return width > 1.8 * height ? "typing-sideways" : "typing";
  if (width < 480 || width < height) return "upright";
  const enlarged = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
  return width >= ROOMY.width && height >= ROOMY.height * enlarged ? "roomy" : "sideways";
}
