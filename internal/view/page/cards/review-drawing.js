// A review's two pictures: the graph of White's chances, and the position of one move.

/** @import { ReviewedMove, ReviewReport } from "../types.js" */
import { find, shape } from "../dom.js";
import { kinds } from "../table/drawing.js";

const graph = find("#review-graph", SVGSVGElement);
const board = find("#review-board", SVGSVGElement);
const cursor = shape("line", { class: "cursor", y1: 0, y2: "100%" });

/** @type {(report: ReviewReport, position: number) => number} In percent of the graph's width. */
const across = ({ moves }, position) => (100 * position) / moves.length;

/** @type {(report: ReviewReport) => void} */
export function drawGraph(report) {
  const points = report.chances.map((chance, position) => `${across(report, position)},${100 - chance}`);
  const area = shape("polygon", { points: ["0,100", ...points, "100,100"].join(" ") });
  const dots = report.moves.flatMap(({ judgement }, ply) => {
    const at = { cx: `${across(report, ply + 1)}%`, cy: `${100 - report.chances[ply + 1]}%` };
    return judgement ? [shape("circle", { class: judgement, r: 4.5, ...at })] : [];
  });
  graph.replaceChildren(
    shape("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, area),
    shape("line", { x2: "100%", y1: "50%", y2: "50%" }),
    cursor,
    ...dots,
  );
}

/** @type {(report: ReviewReport, ply: number) => void} */
export function markPly(report, ply) {
  for (const end of ["x1", "x2"]) cursor.setAttribute(end, `${across(report, ply + 1)}%`);
}

/** @type {(pick: (shareOfWidth: number) => void) => void} It follows a finger or a pressed mouse. */
export function onGraphPick(pick) {
  graph.onpointerdown = graph.onpointermove = ({ buttons, clientX }) => {
    const { x, width } = graph.getBoundingClientRect();
    if (buttons) pick((clientX - x) / width);
  };
}

/** @type {(move: string, kind: string) => SVGElement} */
function arrow(move, kind) {
  const [[x, y], [toX, toY]] = [0, 2].map((i) => ["abcdefgh".indexOf(move[i]) + 0.5, 8.5 - Number(move[i + 1])]);
  const [length, degrees] = [Math.hypot(toX - x, toY - y), (Math.atan2(toY - y, toX - x) * 180) / Math.PI];
  const d = `M.2 -.1H${length - 0.45}v-.18l.45 .28l-.45 .28v-.18H.2z`;
  return shape("path", { class: `arrow ${kind}`, d, transform: `translate(${x} ${y}) rotate(${degrees})` });
}

/** @type {(move: ReviewedMove) => void} The pieces' shapes are those of the table's drawing. */
export function drawPosition({ fen, played, better, judgement }) {
  const letters = [...fen.split(" ")[0].replaceAll("/", "").replace(/\d/g, (count) => ".".repeat(Number(count)))];
  const squares = letters.flatMap((letter, i) => {
    const at = { x: i % 8, y: Math.floor(i / 8), width: 1, height: 1 };
    const square = shape("rect", { class: (at.x + at.y) % 2 ? "dark" : "light", ...at });
    const kind = kinds[letter.toLowerCase()];
    return kind ? [square, shape("use", { href: `#${kind}`, class: letter in kinds ? "black" : "white", ...at })] : [square];
  });
  board.replaceChildren(...squares, arrow(played, judgement || "sound"), ...(better ? [arrow(better, "better")] : []));
}
