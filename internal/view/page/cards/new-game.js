// The dialog that starts a game, or plays on from a replay's or a GUI's position.

/** @import { GameBody } from "../types.js" */
import { ask, closeDialog, mayTakeBoard } from "../dialog.js";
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

/** @type {() => void} */
function drawLevel() {
  write("#level-shown", level.value);
  adaptive.disabled = field("white") !== "engine" && field("black") !== "engine";
  level.disabled = adaptive.disabled || adaptive.checked;
}

/** @type {(fromHere: boolean) => Promise<void>} */
async function open(fromHere) {
  if (!(await mayTakeBoard()) || !state) return;
  playingOn = fromHere;
  write("#game-heading", fromHere ? "Play on from here" : "New game");
  show("#from", !fromHere);
  input("#turned").checked = state.game.turned;
  level.value = String(state.game.level);
  adaptive.checked = state.game.adaptive;
  for (const { side, kind } of state.game.seats) {
    const choice = form.querySelector(`[name="${side}"][value="${kind}"]`);
    if (choice instanceof HTMLInputElement) choice.checked = true;
  }
  drawLevel();
  if (fromHere && state.game.replay) void send("pause", { paused: true }); // or "here" would move on
  await ask("#game-dialog");
}

form.oninput = drawLevel;
button("#new-game").onclick = () => open(false);
button("#play-on").onclick = () => open(true);

onSubmit("#game-form", async () => {
  const turned = input("#turned").checked;
  const setup = { white: player("white"), black: player("black"), level: Number(level.value), adaptive: adaptive.checked, clock: field("clock"), turned };
  if (!(await (playingOn ? send("play-on", setup) : sendPosition("start", { ...setup, fen: field("fen") })))) return;
  input('#game-form [name="fen"]').value = "";
  closeDialog();
  scrollTo({ top: 0 });
});
