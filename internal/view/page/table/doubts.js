// What the board does not know, as a question mark, and each piece that it asks for, drawn on the place that wants it.

/** @import { Ask, Unsure } from "../types.js" */
import { fill, shape } from "../dom.js";
import { onState } from "../store.js";
import { addLayer, copyOf, kinds, pieces, place, ring, squareMM } from "./drawing.js";

const doubts = addLayer("over the pieces");
const rings = addLayer("under the pieces");
const wanted = addLayer("over the pieces");

/** @type {(letter: string) => string} */
const nameOf = (letter) => (letter === "." ? "nothing" : `${letter < "a" ? "white" : "black"} ${kinds[letter.toLowerCase()]}`);

onState(({ unsure, asks }) => {
  fill(doubts, unsure, questionMark);
  fill(rings, asks, ({ at }) => ring(at, "asked", 0.42));
  fill(wanted, asks, wantedPiece);
});

/** @type {(doubt: Unsure) => SVGElement} */
function questionMark({ at, may }) {
  const offset = 0.3 * squareMM;
  const mark = shape("text", { x: -offset, y: -offset, "font-size": offset });
  mark.textContent = "?";
  return place(shape("g", { class: "unsure", role: "img", "aria-label": `perhaps ${[...may].map(nameOf).join(" or ")}` }, mark), at);
}

/** @type {(ask: Ask) => Element | Element[]} */
function wantedPiece({ at, piece }) {
  const like = piece && pieces.find((other) => other.getAttribute("data-name") === nameOf(piece));
  return like ? place(shape("g", { class: "wanted" }, copyOf(like)), at) : [];
}
