// What is marked on the squares: the last move, a check, and what a pawn stands for.

/** @import { StandIn } from "../types.js" */
import { fill, shape } from "../dom.js";
import { onState } from "../store.js";
import { addLayer, centre, place, squareMM, tint } from "./drawing.js";

const tints = addLayer("under the pieces");
const badges = addLayer("over the pieces");

onState(({ game: { last, check }, standIns }) => {
  const marks = [[last.slice(0, 2), "last"], [last.slice(2, 4), "last"], [check, "check"]];
  fill(tints, marks.filter(([name]) => name), ([name, kind]) => tint(name, kind));
  fill(badges, standIns, badge);
});

/** @type {(standIn: StandIn) => SVGElement} */
function badge({ square, kind }) {
  const [r, offset] = [0.22 * squareMM, 0.27 * squareMM];
  const disc = shape("circle", { cx: offset, cy: -offset, r });
  const figure = shape("use", { href: `#${kind}`, x: offset - r, y: -offset - r, width: 2 * r, height: 2 * r });
  return place(shape("g", { class: "stand-in", "data-on": square }, shape("g", { class: "upright" }, disc, figure)), centre(square));
}
