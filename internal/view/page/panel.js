// The words and buttons around the board. Whatever the service sends is shown as text, never as markup.

/** @import { State } from "./types.js" */
import { find, write } from "./dom.js";

let shownMoves = "";

const list = find("#moves", HTMLElement);
new ResizeObserver(() => (list.scrollTop = list.scrollHeight)).observe(list);

/**
 * @param {string} text
 * @param {string} kind
 * @returns {HTMLLIElement}
 */
function item(text, kind = "") {
  return Object.assign(document.createElement("li"), { textContent: text, className: kind });
}

/**
 * Names the page's buttons in place of the commands that do the same.
 * @param {string} fault
 * @returns {string}
 */
function instruction(fault) {
  return fault
    .replaceAll("run `lodestone resume`", "press Resume")
    .replaceAll("run `lodestone assume startpos`", "press “I set the pieces up by hand”");
}

/**
 * @param {State} state
 * @returns {void}
 */
export function drawPanel({ activity, fault, motion, drags, dragsDone, notes, game }) {
  document.body.classList.remove("offline");
  write("#activity", activity).dataset.is = activity;
  write("#instruction", fault && `${instruction(fault)}.`);
  find("#fault", HTMLElement).hidden = !fault;

  const on = (motion?.piece ?? null) !== null;
  write("#magnet", on ? "Magnet on" : "Magnet off").classList.toggle("on", on);
  write("#drags", drags.length ? `Drag ${dragsDone + 1} of ${dragsDone + drags.length}` : "No drags waiting");
  find("#notes", HTMLElement).replaceChildren(...notes.map((note) => item(note)));

  write("#caption", game.caption);
  write("#watch", game.watching ? "Pause" : "Watch");
  find("#watch", HTMLButtonElement).disabled = !game.playable;
  find("#swap", HTMLButtonElement).disabled = !game.legal.length;
  find("#takeback", HTMLButtonElement).disabled = !game.playable || !game.moves.length;
  drawMoves(game.moves);
}

/**
 * @param {[string, string][]} moves
 * @returns {void}
 */
function drawMoves(moves) {
  if (shownMoves === String(moves)) return;
  shownMoves = String(moves);
  list.replaceChildren(...moves.flatMap(([number, move], i) => {
    const black = number.endsWith("...");
    return [...(black && i > 0 ? [] : [item(number, "number")]), item(move, black ? "black" : "")];
  }));
  list.scrollTop = list.scrollHeight;
}

/**
 * @param {State} state
 * @param {number} since The gantry's seconds since the state came.
 * @returns {void}
 */
export function animatePanel({ drags, seconds, secondsLeft, speed }, since) {
  const left = Math.max(0, secondsLeft - since);
  find("#progress", HTMLProgressElement).value = drags.length && seconds > 0 ? 1 - left / seconds : 0;
  write("#time", drags.length && speed > 0 ? `${Math.ceil(left / speed)} s left` : "");
}

/** @returns {void} */
export function drawOffline() {
  document.body.classList.add("offline");
  write("#activity", "Reconnecting").dataset.is = "";
}

let toastTimer = 0;

/**
 * @param {string} message
 * @returns {void}
 */
export function complain(message) {
  const toast = write("#toast", instruction(message.trim()));
  toast.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.hidden = true), 6000);
}
