// Making a move of two squares, whether they come from a tap, a drag or the keyboard.

import { ask, closeDialog } from "../dialog.js";
import { element, fill, find } from "../dom.js";
import { send } from "../link/api.js";
import { onState, redraw, state } from "../store.js";
import { addLayer, centre, ring, svg, tint } from "./drawing.js";

const chosen = addLayer("under the pieces");
const hints = addLayer("over the pieces");

/** @type {string[]} The moves that the promotion dialog chooses among. */
let promotions = [];

/** The square of the piece that is about to be moved, or "". */
export let picked = "";

/** @type {(name: string) => boolean} */
export const canMove = (name) => name !== "" && (state?.game.legal.some((move) => move.startsWith(name)) ?? false);

/** @type {(name: string) => string[]} There are four for a promotion. */
export function movesTo(name) {
  if (!state || !picked || !name) return [];
  const { legal, castles } = state.game;
  return legal.filter((move) => move.startsWith(picked + name) || move === castles[picked + name]);
}

/** @type {() => string[]} A move by hand whose end the sensors missed is one of these, and needs only its last square. */
const unseenMoves = () => state?.sensors?.candidates.map(({ move }) => move) ?? [];

/**
 * Moves the picked piece to a square, or else picks the piece that is there, or else picks none.
 * @type {(name: string) => Promise<void>}
 */
export async function pick(name) {
  const moves = picked ? movesTo(name) : unseenMoves().filter((move) => move.slice(2, 4) === name);
  picked = !moves.length && name !== picked && canMove(name) ? name : "";
  redraw();
  const promotion = moves.length > 1 ? await askPromotion(moves) : null;
  const move = moves.find((candidate) => promotion === null || candidate[4] === promotion);
  if (move) await send("move", { move });
}

/** @type {(moves: string[]) => Promise<string>} */
function askPromotion(moves) {
  promotions = moves;
  element("#promotion").dataset.side = state?.game.turn;
  return ask("#promotion");
}

onState(({ game: { legal } }) => {
  const stillPossible = [...legal, ...unseenMoves()].includes(promotions[0]);
  if (find("#promotion", HTMLDialogElement).open && !stillPossible) closeDialog();
  if (!canMove(picked)) picked = "";
  const moves = picked ? legal.filter((move) => move.startsWith(picked)) : unseenMoves();
  const targets = new Set(moves.map((move) => move.slice(2, 4)));
  fill(chosen, picked ? [picked] : [], (name) => tint(name, "picked"));
  fill(hints, [...targets], (name) => ring(centre(name), "hint", 0.3));
  for (const square of svg.querySelectorAll("[data-square]")) {
    const name = square.getAttribute("data-square") ?? "";
    square.classList.toggle("movable", targets.has(name) || canMove(name));
  }
});
