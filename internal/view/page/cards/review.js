// The dialog of a game's review. The service works in the background, and is asked how far it has come.

/** @import { PGNBody, ReviewReport } from "../types.js" */
import { ask, closeDialog, mayTakeBoard, returnToBoard } from "../dialog.js";
import { button, create, element, find, show, write } from "../dom.js";
import { send } from "../link/api.js";
import { onState } from "../store.js";
import { drawGraph, drawPosition, markPly, onGraphPick } from "./review-drawing.js";

const pollMS = 250;
const dialog = find("#review", HTMLDialogElement);
const download = find("#review-pgn", HTMLAnchorElement);
/** @type {Record<string, string>} */
const glyphs = { inaccuracy: "?!", mistake: "?", blunder: "??" };

/** @type {ReviewReport | null} */
let report = null;
let reviewID = 0;
let chosen = 0;

onState(({ game, lichess }) => show("#open-review", game.result && game.moves.length && !game.replay && lichess.mode !== "watched"));

/** @type {(game: Partial<PGNBody>) => Promise<void>} With nothing chosen, it is the last game played. */
export async function openReview(game) {
  const started = await send("review/start", game);
  if (!started) return;
  reviewID = started.id;
  draw(null, 0);
  void ask("#review");
  while (dialog.open && reviewID === started.id) {
    const progress = await send("review/read", started);
    if (!dialog.open || reviewID !== started.id) return;
    if (!progress) return closeDialog();
    draw(progress.report, progress.percent);
    if (progress.report) return;
    await new Promise((resolve) => setTimeout(resolve, pollMS));
  }
}

/** @type {(finished: ReviewReport | null, percent: number) => void} */
function draw(finished, percent) {
  report = finished;
  find("#review-progress", HTMLProgressElement).value = percent;
  show("#review-progress", !report);
  show("#review-report", report);
  show("#review-pgn", report);
  write("#review-heading", report?.players ?? "Reviewing the game");
  for (const old of dialog.querySelectorAll("[data-again]")) old.remove();
  if (!report) return;

  URL.revokeObjectURL(download.href);
  download.href = URL.createObjectURL(new Blob([report.pgn], { type: "application/octet-stream" }));
  element("#review-sides").replaceChildren(...report.sides.map(({ side, summary }) => create("li", {}, create("strong", {}, side), `: ${summary}`)));
  write("#review-note", `${report.opening && `${report.opening}. `}Judged by ${report.engine}.`);
  const marks = report.moves.flatMap(({ name, judgement }, ply) => (judgement ? [markButton(name + glyphs[judgement], judgement, ply)] : []));
  element("#review-marks").replaceChildren(...(marks.length ? marks : ["No move is marked."]));
  element("#review-buttons").append(...report.sides.filter(({ again }) => again).map(({ side }) => againButton(side)));
  drawGraph(report);
  const worst = ["blunder", "mistake", "inaccuracy"].map((judgement) => finished?.moves.findIndex((move) => move.judgement === judgement) ?? -1);
  choose(worst.find((ply) => ply >= 0) ?? 0);
}

/** @type {(label: string, judgement: string, ply: number) => HTMLElement} */
function markButton(label, judgement, ply) {
  const mark = create("button", { className: judgement, title: judgement, onclick: () => choose(ply) }, label);
  mark.dataset.ply = String(ply);
  return mark;
}

/** @type {(side: string) => HTMLElement} */
function againButton(side) {
  const again = create("button", { className: "primary" }, `Play ${side}'s mistakes again`);
  again.dataset.again = side;
  again.onclick = async () => {
    if (!(await mayTakeBoard())) return;
    again.disabled = true;
    const begun = await send("review/mistakes", { id: reviewID, side });
    again.disabled = false;
    if (begun) returnToBoard();
  };
  return again;
}

/** @type {(ply: number) => void} */
function choose(ply) {
  if (!report) return;
  chosen = Math.max(0, Math.min(ply, report.moves.length - 1));
  const move = report.moves[chosen];
  const verdict = move.judgement && ` is ${move.judgement === "inaccuracy" ? "an" : "a"} ${move.judgement}: ${move.betterName} was best`;
  write("#review-move", `${move.name}${move.name.endsWith("#") ? "" : ` (${move.score})`}${verdict}`);
  for (const mark of dialog.querySelectorAll("[data-ply]")) {
    const current = mark.getAttribute("data-ply") === String(chosen);
    mark.ariaPressed = String(current);
    if (current) mark.scrollIntoView({ block: "nearest" });
  }
  drawPosition(move);
  markPly(report, chosen);
}

onGraphPick((share) => choose(Math.round(share * (report?.moves.length ?? 0)) - 1));
button("#review-back").onclick = () => choose(chosen - 1);
button("#review-next").onclick = () => choose(chosen + 1);
button("#open-review").onclick = () => openReview({});
dialog.addEventListener("keydown", ({ key }) => {
  if (key === "ArrowLeft" || key === "ArrowRight") choose(chosen + (key === "ArrowLeft" ? -1 : 1));
});
