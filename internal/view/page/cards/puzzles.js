// The puzzle's card, and the dialog that starts a run of puzzles.

/** @import { PuzzlesCard, PuzzleChoices } from "../types.js" */
import { ask, mayTakeBoard, returnToBoard } from "../dialog.js";
import { button, create, element, find, input, onSubmit, show, write } from "../dom.js";
import { send } from "../link/api.js";
import { onState } from "../store.js";

const [solver, rating] = [input("#puzzles-solver"), input("#puzzles-rating")];
const [set, theme, side] = ["#puzzles-set", "#puzzles-theme", "#puzzles-side"].map((id) => find(id, HTMLSelectElement));

/** @type {PuzzleChoices} */
let choices = { sets: [], ratings: {} };

onState(({ game }) => {
  const running = game.mode === "puzzles";
  document.body.classList.toggle("puzzles", running);
  show("#puzzle", running && !game.over);
  if (!running) return;
  const card = /** @type {PuzzlesCard} */ (game.state);
  element("#puzzle").dataset.mood = card.mood;
  write("#puzzle-title", card.title);
  write("#puzzle-message", card.message);
  write("#puzzle-rating", `You: ${card.rating}${card.change ? ` (${card.change > 0 ? "+" : "−"}${Math.abs(card.change)})` : ""}`);
  button("#puzzle-solution").disabled = button("#puzzle-skip").disabled = !card.solving || !game.playable;
});

/**
 * Gives a list its options, as pairs of a value and a text, and keeps the chosen one if it is still there.
 * @type {(list: HTMLSelectElement, options: string[][]) => void}
 */
function offer(list, options) {
  const chosen = list.value;
  list.replaceChildren(...options.map(([value, text]) => create("option", { value, selected: value === chosen }, text)));
}

/**
 * Turns "mateIn2" into "Mate in 2".
 * @type {(name: string) => string}
 */
const inWords = (name) => name.replace(/[A-Z]|(?<=[a-z])\d/g, " $&").toLowerCase().replace(/./, (first) => first.toUpperCase());

/** @type {() => void} */
function drawChoices() {
  const themes = choices.sets.filter(({ name }) => !set.value || name === set.value).flatMap((from) => from.themes);
  offer(theme, [["", "Any"], ...[...new Set(themes)].sort().map((name) => [name, inWords(name)])]);
  const known = Object.entries(choices.ratings).find(([name]) => name.toLowerCase() === solver.value.trim().toLowerCase());
  rating.placeholder = known ? `Your own, ${known[1]}` : "Your own";
}

set.onchange = solver.oninput = drawChoices;

button("#open-puzzles").onclick = async () => {
  const listed = (await mayTakeBoard()) && (await send("puzzles/choices"));
  if (!listed) return;
  choices = listed;
  offer(set, [["", "All"], ...choices.sets.map(({ name, title, count }) => [name, `${title} (${count.toLocaleString()})`])]);
  element("#solvers").replaceChildren(...Object.keys(choices.ratings).filter(Boolean).map((value) => create("option", { value })));
  drawChoices();
  await ask("#puzzles-dialog");
};

onSubmit("#puzzles-form", async () => {
  const wish = { solver: solver.value, rating: Number(rating.value), set: set.value, theme: theme.value, side: side.value };
  if (await send("puzzles/start", wish)) returnToBoard();
});
