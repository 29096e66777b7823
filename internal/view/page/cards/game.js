// The game's card: whose turn it is, the result, and what a player can do.

import { ask, confirm } from "../dialog.js";
import { button, element, input, onSubmit, show, write } from "../dom.js";
import { send } from "../link/api.js";
import { onState, state } from "../store.js";

const noFault = -1; // so that starting the clock can never answer a fault

onState(({ game, faultNumber, lichess }) => {
  write("#caption", game.caption);
  write("#result", game.result.replaceAll("1/2", "½").replace("-", "–"));
  element("#game").classList.toggle("over", game.result !== "");
  show("#held", game.clock?.held && !faultNumber);

  const people = game.seats.filter((seat) => seat.person && seat.kind).length;
  const ours = !game.replay && !game.locked;
  show("#playing", ours && !lichess.mode);
  button("#new-game").disabled = ["played", "sought"].includes(lichess.mode);
  const open = game.seats.every((seat) => !seat.kind) && !game.over && !lichess.mode;
  write("#open-level", `The engine will answer at level ${game.level}.`).hidden = !open;
  show("#typed", ours && !game.result && !["watched", "sought"].includes(lichess.mode));
  show("#draw", people === 2);
  button("#resign").disabled = !people || game.over;
  button("#draw").disabled = game.over;
  button("#takeback").disabled = !game.playable || !game.moves.length || game.final;
  button("#swap").disabled = !game.legal.length;
  button("#watch").disabled = !game.playable;
  write("#watch", game.watching && !game.over ? "Pause" : "Watch");
});

onSubmit("#typed", async () => {
  const move = input("#move");
  if (await send("move", { move: move.value.trim() })) move.value = "";
});

button("#start-clock").onclick = () => send("resume", { fault: noFault });

button("#swap").onclick = async () => {
  const twoPeople = state?.game.seats.every((seat) => seat.person && seat.kind);
  if (!twoPeople || (await confirm("Hand a side to the engine?", "It takes the side to move, and plays at once.", "Swap"))) await send("swap");
};

button("#watch").onclick = async () => {
  const takesAGame = state?.game.inProgress && state.game.seats.some((seat) => seat.person && seat.kind);
  if (!takesAGame || (await confirm("Let the engine play this game on?", "It takes both sides, until you press Pause.", "Watch"))) await send("watch");
};

button("#resign").onclick = async () => {
  if (state?.game.seats.every((seat) => seat.person)) {
    const side = await ask("#resigner");
    if (side) await send("resign", { side });
  } else if (await confirm("Resign this game?", "It is kept, with its result.", "Resign")) {
    await send("resign");
  }
};

button("#draw").onclick = async () => {
  if (await confirm("Do you both agree to a draw?", "The game is kept, with its result.", "Draw")) await send("draw");
};
