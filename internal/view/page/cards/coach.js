// Help in a local game: the opening's name, hints, and the guard against blunders.

import { button, fill, show, write } from "../dom.js";
import { send } from "../link/api.js";
import { onState, state } from "../store.js";
import { addLayer, tint } from "../table/drawing.js";

const hinted = addLayer("under the pieces");

onState(({ coach, game }) => {
  write("#opening", coach?.opening ?? "").hidden = !coach?.opening;
  write("#hint-text", coach?.hint ?? "").hidden = !coach?.hint;
  write("#blunder-text", coach?.blunder ?? "");
  show("#blunder", coach?.blunder);
  fill(hinted, coach?.hintSquare ? [coach.hintSquare] : [], (name) => tint(name, "hinted"));

  show("#hint", coach && !game.result);
  button("#hint").disabled = !game.legal.length;
  write("#hint", coach?.hint ? "Tell me" : "Hint");
  show("#guard", coach && !game.result);
  button("#guard").ariaPressed = String(Boolean(coach?.guard));
});

button("#guard").onclick = () => send("guard", { on: !state?.coach?.guard });
