// Which way up the board is, and whether the storage is in view. The browser remembers both.

import { button, element, write } from "../dom.js";
import { onState, redraw } from "../store.js";
import { centre, squareAt, squareMM, svg, turned } from "./drawing.js";

const minSquarePX = 44; // for a finger
const table = element("#table");
const { x, y, width, height } = svg.viewBox.baseVal;
export const wholeTable = { x, y, width, height };

/** @type {{ flipped: boolean, player: string, zoomed?: boolean }} The player is the side that a lone person last had, or was about to take. */
const choice = { flipped: false, player: "white" };
let storageMatters = false;

try {
  Object.assign(choice, JSON.parse(localStorage.getItem("frame") ?? "{}"));
} catch {
  // A browser that stores nothing starts afresh each time.
}

/** @type {(change: Partial<typeof choice>) => void} */
function choose(change) {
  try {
    localStorage.setItem("frame", JSON.stringify(Object.assign(choice, change)));
  } catch {
    // As above.
  }
}

/** @type {() => boolean} Whether Black is at the bottom. */
export const isFlipped = () => choice.flipped;

/** @type {() => boolean} */
function isZoomed() {
  const pixelsPerMM = Math.min(table.clientWidth / width, (0.75 * innerHeight) / height);
  return !storageMatters && (choice.zoomed ?? squareMM * pixelsPerMM < minSquarePX);
}

/** @type {() => void} */
function draw() {
  const zoomed = isZoomed();
  const [left, top] = centre(turned ? "h1" : "a8");
  const box = zoomed ? [left - squareMM / 2, -top - squareMM / 2, 8 * squareMM, 8 * squareMM] : [x, y, width, height];
  if (svg.getAttribute("viewBox") !== box.join(" ")) svg.setAttribute("viewBox", box.join(" "));
  table.classList.toggle("zoomed", zoomed);
  table.classList.toggle("flipped", choice.flipped !== turned);
  write("#zoom", zoomed ? "Table" : "Squares");
  button("#zoom").disabled = storageMatters;
}

const labels = [...svg.querySelectorAll(".seen-by-white text, .seen-by-black text")].map((label) => ({ label, own: label.textContent ?? "" }));

/** @type {(mirrored: boolean) => void} */
function drawLabels(mirrored) {
  for (const { label, own } of labels) {
    const text = mirrored ? "hgfedcba87654321"["abcdefgh12345678".indexOf(own)] : own;
    if (label.textContent !== text) label.textContent = text;
  }
}

onState(({ game, handovers, pieces, offTable, instruction, sensors }) => {
  drawLabels(turned && !instruction); // an instruction names the table's own squares
  const people = game.seats.filter((seat) => seat.person && (seat.kind || (seat.side === game.turn && !game.moves.length)));
  if (people.length === 1 && people[0].side !== choice.player) choose({ player: people[0].side, flipped: people[0].side === "black" });
  const named = handovers.flatMap(({ piece, to }) => [to, offTable.includes(piece) ? null : pieces[piece]]);
  if (instruction) named.push(...(sensors?.wrong ?? []));
  storageMatters = named.some((at) => at && !squareAt(at));
  draw();
});

button("#flip").onclick = () => {
  choose({ flipped: !choice.flipped });
  redraw();
};
button("#zoom").onclick = () => {
  choose({ zoomed: !isZoomed() });
  draw();
};
addEventListener("resize", draw);
draw();
