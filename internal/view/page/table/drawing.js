// The service has drawn all that stands still. This finds places in that drawing. SVG's Y runs down, and the table's up.

/** @import { Point } from "../types.js" */
import { find, forgetFills, shape } from "../dom.js";
import { onState, state } from "../store.js";

export const svg = find("#table > svg", SVGSVGElement);
export const pieces = [...svg.querySelectorAll(".piece")];

/** @type {Record<string, string>} By their letters in a FEN. */
export const kinds = { k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" };

/** @type {(name: string) => SVGRectElement} */
export const square = (name) => find(`[data-square="${name}"]`, SVGRectElement);

export const squareMM = square("a1").width.baseVal.value;
svg.style.setProperty("--unit", String(squareMM / 50));

/** With the pieces turned round, each square takes the name that it has in the game. */
export let turned = false;

onState(({ game }) => {
  if (game.turned === turned) return;
  turned = game.turned;
  const squares = [...svg.querySelectorAll("[data-square]")];
  const names = squares.map((rect) => rect.getAttribute("data-square") ?? "").reverse();
  squares.forEach((rect, i) => rect.setAttribute("data-square", names[i]));
  forgetFills();
});

/** @type {() => number} From one file or rank to the next. */
const stepMM = () => (turned ? -squareMM : squareMM);

/** @type {(height: "under the pieces" | "over the pieces") => SVGElement} */
export function addLayer(height) {
  return svg.insertBefore(shape("g"), height === "under the pieces" ? pieces[0] : null);
}

/** @type {(name: string) => Point} */
export function centre(name) {
  const { x, y } = square(name);
  return [x.baseVal.value + squareMM / 2, -y.baseVal.value - squareMM / 2];
}

/** @type {(file: number, rank: number) => string} It is "" beyond the board. */
export function squareName(file, rank) {
  return Math.min(file, rank) >= 0 && Math.max(file, rank) < 8 ? "abcdefgh"[file] + (rank + 1) : "";
}

/** @type {(at: Point) => string} */
export function squareAt([x, y]) {
  const [left, bottom] = centre("a1");
  return squareName(Math.round((x - left) / stepMM()), Math.round((y - bottom) / stepMM()));
}

/** @type {(name: string) => number} The index of the piece that the record has on a square, or -1. */
export const pieceOn = (name) => state?.pieces.findIndex((at) => name && squareAt(at) === name) ?? -1;

/**
 * Finds where a pointer is on the table, however that is turned or scaled. An event's target will not do: a phone moves
 * a tap to the nearest element that looks like a link.
 * @type {(pointer: { clientX: number, clientY: number }) => Point}
 */
export function tablePoint({ clientX, clientY }) {
  const [a1, h8] = [square("a1").getBoundingClientRect(), square("h8").getBoundingClientRect()];
  const [x, y] = centre("a1");
  const [across, up] = [(clientX - a1.x - a1.width / 2) / (h8.x - a1.x), (clientY - a1.y - a1.height / 2) / (h8.y - a1.y)];
  return [x + 7 * stepMM() * across, y + 7 * stepMM() * up];
}

/** @type {<T extends Element>(element: T, at: Point) => T} */
export function place(element, [x, y]) {
  const transform = `translate(${x} ${-y})`;
  if (element.getAttribute("transform") !== transform) element.setAttribute("transform", transform); // any write repaints
  return element;
}

/** @type {(name: string, kind: string) => SVGElement} */
export function tint(name, kind) {
  const half = squareMM / 2;
  return place(shape("rect", { class: kind, "data-on": name, x: -half, y: -half, width: squareMM, height: squareMM }), centre(name));
}

/** @type {(at: Point, kind: string, radiusInSquares: number) => SVGElement} */
export const ring = (at, kind, radiusInSquares) => place(shape("circle", { class: kind, r: squareMM * radiusInSquares }), at);

/** @type {(piece: Element) => Element} It is only a picture, and not one of the set. */
export const copyOf = (piece) => shape("g", { class: "copy" }, ...[...piece.children].map((part) => part.cloneNode(true)));
