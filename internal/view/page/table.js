// The drawing of the board. The service has drawn all that stands still; this moves the rest. SVG's Y runs down.

/** @import { Point, State } from "./types.js" */
import { find, shape } from "./dom.js";
import { locate } from "./motion.js";

const svg = find("#table > svg", SVGSVGElement);
const pieces = [...svg.querySelectorAll(".piece")];
const squareMM = square("a1").width.baseVal.value;
const bounds = svg.viewBox.baseVal;

const marks = shape("g");
const routes = shape("g");
const hints = shape("g");
const rail = shape("line", { class: "rail", y1: bounds.y, y2: bounds.y + bounds.height });
const head = shape("circle", { class: "head", r: squareMM * 0.46 });
svg.style.setProperty("--unit", String(squareMM / 50));
pieces[0].before(marks, rail, routes, head);
svg.append(hints);

/**
 * @param {string} name
 * @returns {SVGRectElement}
 */
function square(name) {
  return find(`[data-square="${name}"]`, SVGRectElement);
}

/**
 * @param {string} name
 * @param {string} kind
 * @returns {SVGElement}
 */
function mark(name, kind) {
  const [x, y] = [square(name).x.baseVal.value, square(name).y.baseVal.value];
  if (kind === "hint") return shape("circle", { class: kind, cx: x + squareMM / 2, cy: y + squareMM / 2, r: squareMM * 0.3 });
  return shape("rect", { class: kind, x, y, width: squareMM, height: squareMM });
}

/**
 * @param {Element} element
 * @param {Point} at
 * @returns {void}
 */
function place(element, [x, y]) {
  element.setAttribute("transform", `translate(${x} ${-y})`);
}

/**
 * @param {State} state
 * @param {string} picked The square of the piece that the visitor is about to move.
 * @returns {void}
 */
export function drawTable(state, picked) {
  pieces.forEach((piece, i) => {
    place(piece, state.pieces[i]);
    piece.classList.toggle("aside", state.aside.includes(i));
    piece.classList.toggle("doubt", state.doubt === i);
  });
  routes.replaceChildren(...state.drags.map((path) => shape("polyline", { class: "route", points: path.map(([x, y]) => `${x},${-y}`).join(" ") })));

  const { last, legal } = state.game;
  marks.replaceChildren(...(last ? [last.slice(0, 2), last.slice(2, 4)] : []).map((name) => mark(name, "last")));
  if (picked) marks.append(mark(picked, "picked"));
  if (state.doubt !== null) marks.append(shape("circle", { class: "asked", cx: state.askedAt[0], cy: -state.askedAt[1], r: squareMM * 0.42 }));
  const targets = new Set(legal.filter((move) => move.slice(0, 2) === picked).map((move) => move.slice(2, 4)));
  hints.replaceChildren(...[...targets].map((name) => mark(name, "hint")));
  for (const element of svg.querySelectorAll("[data-square]")) {
    const name = element.getAttribute("data-square") ?? "";
    element.classList.toggle("movable", targets.has(name) || legal.some((move) => move.startsWith(name)));
  }
}

/**
 * @param {State} state
 * @param {number} since The gantry's seconds since the state came.
 * @returns {void}
 */
export function animateTable({ motion, head: rest }, since) {
  const now = motion ? locate(motion, motion.elapsed + since) : { head: rest, piece: rest };
  const carried = motion?.piece ?? null;
  place(head, now.head);
  place(rail, [now.head[0], 0]);
  head.classList.toggle("on", carried !== null);
  if (carried !== null) place(pieces[carried], now.piece);
}
