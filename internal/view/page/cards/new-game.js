// The dialog that starts a game, or plays on from a replay's or a GUI's position.

/** @import { GameBody } from "../types.js" */
import { ask, keptUnfinished, mayTakeFromGUI, returnToBoard } from "../dialog.js";
import { button, find, input, onSubmit, show, write } from "../dom.js";
import { send, sendPosition } from "../link/api.js";
import { onState, state } from "../store.js";

const form = find("#game-form", HTMLFormElement);
const level = input("#level");
const adaptive = input("#adaptive");
let playingOn = false;

onState(({ game }) => {
  write("#play-on", game.locked ? "Take over" : "Play on");
  show("#play-on", (game.replay || game.locked) && !game.over);
});

/** @type {(name: string) => string} */
const field = (name) => String(new FormData(form).get(name) ?? "").trim();

/** @type {(side: string) => GameBody["white"]} */
const player = (side) => /** @type {GameBody["white"]} */ (field(side));

/** @type {(side: string) => string} */
const name = (side) => (field(side) === "engine" ? "" : field(`${side}Name`));

/** @type {() => void} */
function drawChoices() {
  write("#level-shown", level.value);
  for (const side of ["white", "black"]) show(`[name="${side}Name"]`, field(side) !== "engine");
  adaptive.disabled = field("white") !== "engine" && field("black") !== "engine";
  level.disabled = adaptive.disabled || adaptive.checked;
}

/** @type {(fromHere: boolean) => Promise<void>} */
async function open(fromHere) {
  if (!(await mayTakeFromGUI()) || !state) return;
  playingOn = fromHere;
  write("#game-heading", fromHere ? "Play on from here" : "New game");
  show("#from", !fromHere);
  write("#game-ends", keptUnfinished).hidden = fromHere || !state.game.inProgress || state.game.locked;
  input("#turned").checked = state.game.turned;
  level.value = String(state.game.level);
  adaptive.checked = state.game.adaptive;
  for (const { side, kind, givenName } of state.game.seats) {
    const choice = form.querySelector(`[name="${side}"][value="${kind}"]`);
    if (choice instanceof HTMLInputElement) choice.checked = true;
    if (givenName) input(`[name="${side}Name"]`).value = givenName;
  }
  drawChoices();
  if (fromHere && state.game.replay) void send("pause", { paused: true }); // or "here" would move on
  await ask("#game-dialog");
}

form.oninput = drawChoices;
button("#new-game").onclick = () => open(false);
button("#play-on").onclick = () => open(true);

onSubmit("#game-form", async () => {
  const turned = input("#turned").checked;
  const names = { whiteName: name("white"), blackName: name("black") };
  const setup = { white: player("white"), black: player("black"), ...names, level: Number(level.value), adaptive: adaptive.checked, clock: field("clock"), turned };
  if (!(await (playingOn ? send("play-on", setup) : sendPosition("start", { ...setup, fen: field("fen") })))) return;
  input('#game-form [name="fen"]').value = "";
  returnToBoard();
});
