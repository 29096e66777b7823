// The latest state, and those who draw it.

/** @import { State } from "./types.js" */

/** @typedef {{ state: State | null, refusal: string, at: number }} Report A state or a lost connection, and when. */

/** @type {State | null} It is null while the service is out of reach. */
export let state = null;

const tickMS = 100; // of a clock, which shows tenths at most
let arrivedAt = 0;
let frameRequest = 0;
let tickTimer = 0;

/** @type {((state: State) => void)[]} */
const stateListeners = [];
/** @type {((state: State, seconds: number) => void)[]} */
const frameListeners = [];
/** @type {((refusal: string) => void)[]} */
const offlineListeners = [];

/** @type {(draw: (state: State) => void) => void} */
export const onState = (draw) => void stateListeners.push(draw);

/**
 * Has a function called after each state, and at each frame while the head moves, and at each tick of a clock.
 * @type {(draw: (state: State, secondsSinceState: number) => void) => void}
 */
export const onFrame = (draw) => void frameListeners.push(draw);

/** @type {(draw: (refusal: string) => void) => void} */
export const onOffline = (draw) => void offlineListeners.push(draw);

/** @type {(report: Report) => void} */
export function receive(report) {
  if (report.state && report.state.edition !== document.documentElement.dataset.edition) {
    location.reload(); // the service has come back with another machine, or another version
    return;
  }
  [state, arrivedAt] = [report.state, report.at];
  if (!state) offlineListeners.forEach((draw) => draw(report.refusal));
  redraw();
}

/**
 * Draws the same state again, after a change that is the page's own.
 * @type {() => void}
 */
export function redraw() {
  for (const draw of stateListeners) if (state) draw(state);
  drawFrame();
}

/** @type {() => void} */
function drawFrame() {
  cancelAnimationFrame(frameRequest);
  clearTimeout(tickTimer);
  if (!state) return;
  for (const draw of frameListeners) draw(state, Math.max(0, Date.now() - arrivedAt) / 1000);
  if (state.motion) frameRequest = requestAnimationFrame(drawFrame);
  else if (state.game.clock?.running) tickTimer = setTimeout(drawFrame, tickMS);
}
