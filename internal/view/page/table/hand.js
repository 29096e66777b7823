// A hand for the simulated sensors. They know only which squares are filled, so the page remembers which piece went where.

import { fill, input } from "../dom.js";
import { send } from "../link/api.js";
import { onState, redraw, state } from "../store.js";
import { addLayer, centre, copyOf, pieceOn, pieces, place } from "./drawing.js";

const touchMS = 120; // between two touches, or the second would pass for a switch's bounce
const touching = input("#touching");
const layer = addLayer("over the pieces");

/** @type {number[]} The pieces in the hand, the latest last. */
let held = [];
/** @type {Map<string, number>} The pieces that have been put down, while the record has them elsewhere. */
const putDown = new Map();
let touches = Promise.resolve();
let neededHand = false;
let differed = false;

/** @type {() => boolean} */
export const isHand = () => touching.checked && (state?.sensors?.simulated ?? false);

/** @type {(name: string) => boolean} */
export const isFilled = (name) => state?.sensors?.filled.includes(name) ?? false;

/** @type {(name: string) => number} */
export const pieceFeltOn = (name) => putDown.get(name) ?? pieceOn(name);

/**
 * Lifts the piece on each square in turn, or puts one down where there is none.
 * @type {(...names: string[]) => void}
 */
export function touch(...names) {
  for (const name of names.filter(Boolean)) {
    touches = touches.then(async () => {
      if (isFilled(name)) lift(name);
      else putDown.set(name, takeFromHand());
      await send("touch", { square: name });
      await new Promise((resolve) => setTimeout(resolve, touchMS));
    });
  }
}

/** @type {(name: string) => void} */
function lift(name) {
  held.push(pieceFeltOn(name));
  putDown.delete(name);
}

/**
 * In a capture the hand holds two pieces, and it is the mover's that goes down.
 * @type {() => number}
 */
function takeFromHand() {
  const movers = held.filter((piece) => pieces[piece]?.getAttribute("data-name")?.startsWith(state?.game.turn ?? ""));
  const piece = movers.pop() ?? held.at(-1) ?? -1;
  held = held.filter((other) => other !== piece);
  return piece;
}

// The switch goes on when a hand is needed. Only the person switches it off.
onState(({ game, asks }) => {
  const needsHand = asks.length > 0 || game.seats.some((seat) => seat.kind === "hand");
  if (needsHand && !neededHand) touching.checked = true;
  neededHand = needsHand;
});

onState(({ sensors }) => {
  if (!sensors?.simulated) return;
  if (differed && !sensors.wrong.length) {
    held = [];
    putDown.clear();
  }
  differed = sensors.wrong.length > 0;
  const shown = [...putDown].filter(([name, piece]) => differed && piece >= 0 && isFilled(name));
  fill(layer, shown, ([name, piece]) => place(copyOf(pieces[piece]), centre(name)));
});

touching.onchange = redraw;
