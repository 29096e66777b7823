// The list of moves. It follows the game only while the reader has the current move in view.

/** @import { GameState, NotedMove } from "../types.js" */
import { create, element, fill } from "../dom.js";
import { send } from "../link/api.js";
import { onState, state } from "../store.js";

const list = element("#moves");
let following = true;

/** @type {(game: GameState) => number} A replay lists the moves to come as well. */
const currentIndex = ({ moves, replay }) => (replay ? replay.moves.length - (replay.plies - replay.ply) : moves.length) - 1;

/** @type {(move: NotedMove, index: number) => HTMLElement[]} */
function items([number, notation], index) {
  const black = number.endsWith("...");
  const move = create("li", { className: black ? "black" : "white" }, notation);
  move.dataset.index = String(index);
  return black && index > 0 ? [move] : [create("li", { className: "number" }, number), move];
}

/** @type {() => number} How far the list must scroll to show the current move. */
function distanceToCurrent() {
  const current = list.querySelector(".current");
  if (!(current instanceof HTMLElement)) return 0;
  const above = current.offsetTop - list.scrollTop;
  return above < 0 ? above : Math.max(0, above + current.offsetHeight - list.clientHeight);
}

/** @type {() => void} */
function follow() {
  if (following) list.scrollTop += distanceToCurrent();
}

onState(({ game }) => {
  const scrolled = list.scrollTop;
  fill(list, game.replay?.moves ?? game.moves, items);
  list.classList.toggle("steppable", game.replay !== null);
  const [was, current] = [list.querySelector(".current"), list.querySelector(`[data-index="${currentIndex(game)}"]`)];
  following ||= !current;
  if (was === current) return;
  was?.classList.remove("current");
  current?.classList.add("current");
  list.scrollTop = scrolled;
  follow();
});

const slackPX = 10;
list.onscroll = () => (following = Math.abs(distanceToCurrent()) < slackPX);
new ResizeObserver(follow).observe(list);

list.addEventListener("click", ({ target }) => {
  const index = target instanceof HTMLElement && target.dataset.index;
  if (!index || !state?.game.replay) return;
  following = true;
  void send("step", { to: state.game.replay.plies - state.game.replay.moves.length + Number(index) + 1 });
});
