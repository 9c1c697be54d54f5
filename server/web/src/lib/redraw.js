// When the page is drawn again: after a change, or at a time that a view asked for.

let draw = () => {};
let queued = false;
let timer = 0;
let due = Infinity;
const waits = /** @type {Set<{ holds(): unknown, resolve(): void }>} */ (new Set());

/** @param {() => void} drawPage */
export function drawWith(drawPage) {
  draw = drawPage;
  redraw();
}

/** Draws in a microtask, since a hidden tab gets no animation frames but must update its title. */
export function redraw() {
  if (queued) return;
  queued = true;
  queueMicrotask(() => {
    queued = false;
    clearTimeout(timer);
    due = Infinity;
    draw();
    for (const wait of waits) {
      if (!wait.holds()) continue;
      waits.delete(wait);
      wait.resolve();
    }
  });
}

/**
 * Waits for something about the page's state, which is looked at after each draw.
 * @param {() => unknown} holds
 * @returns {Promise<void>}
 */
export function whenSo(holds) {
  redraw();
  return new Promise((resolve) => waits.add({ holds, resolve }));
}

/**
 * For views that show time. Each draw cancels the timer, so an idle page runs none.
 * @param {number} ms
 */
export function redrawIn(ms) {
  if (performance.now() + ms >= due) return;
  due = performance.now() + ms;
  clearTimeout(timer);
  timer = setTimeout(redraw, ms);
}

/**
 * Sets some fields and draws again.
 * @template {object} T
 * @param {T} target
 * @param {Partial<T>} fields
 */
export function change(target, fields) {
  Object.assign(target, fields);
  redraw();
}

/**
 * Acts after a wait, and draws again.
 * @param {number} ms
 * @param {() => unknown} act
 */
export function changeAfter(ms, act) {
  setTimeout(() => {
    act();
    redraw();
  }, ms);
}
