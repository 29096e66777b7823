// The gantry's card: the magnet, how far behind the board is, and setting pieces up.

import { mayTakeBoard } from "../dialog.js";
import { button, find, input, onSubmit, write } from "../dom.js";
import { send, sendPosition } from "../link/api.js";
import { onFrame, onOffline, onState } from "../store.js";

onState(({ magnet, drags, dragsDone, jobs }) => {
  write("#magnet", `Magnet ${magnet}`).dataset.is = magnet;
  const parts = [];
  if (drags.length) parts.push(`Drag ${dragsDone + 1} of ${dragsDone + drags.length}`);
  if (jobs > 1) parts.push(`${jobs} moves behind`);
  write("#drags", parts.join(" · ") || (jobs ? "There is more to do" : "No drags waiting"));
});

onOffline(() => {
  write("#magnet", "Magnet unknown").dataset.is = "";
  write("#time", "");
});

onFrame(({ state, drags, seconds, secondsLeft, secondsQueued, speed }, since) => {
  const left = Math.max(0, secondsLeft - since * speed);
  find("#progress", HTMLProgressElement).value = drags.length && seconds > 0 ? 1 - left / seconds : 0;
  const total = Math.ceil((left + secondsQueued) / speed);
  write("#time", state === "moving" && speed > 0 && total > 0 ? `${secondsQueued ? "about " : ""}${total} s left` : "");
});

const takesItBack = "it takes the board back, unless you have begun a game";

button("#reset").onclick = async () => {
  if (await mayTakeBoard(takesItBack)) await send("reset");
};

onSubmit("#setup", async () => {
  const fen = input("#fen");
  if (await sendPosition("setup", { fen: fen.value }, () => mayTakeBoard(takesItBack))) fen.value = "";
});
