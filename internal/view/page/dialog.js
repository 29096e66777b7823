// Dialogs cover the page below its top. None is modal, since the browser would then disable Halt.

import { element, find, write } from "./dom.js";
import { onState, state } from "./store.js";

const layer = element("#dialogs");
const top = element("#top");
new ResizeObserver(() => layer.style.setProperty("--top", `${top.offsetHeight}px`)).observe(top);

/** @type {((answer: string) => void) | null} */
let finish = null;
let gameNumber = 0;

/**
 * Closes the dialog that is open, if any.
 * @type {(answer?: string) => void}
 */
export const closeDialog = (answer = "") => finish?.(answer);

/**
 * Closes the dialog that has started something, and brings the board into view.
 * @type {() => void}
 */
export function returnToBoard() {
  closeDialog();
  scrollTo({ top: 0 });
}

/**
 * Shows a dialog of #dialogs. A button with a value attribute closes it, and that is the answer. Escape answers "".
 * @type {(selector: string) => Promise<string>}
 */
export function ask(selector) {
  closeDialog();
  const [dialog, opener] = [find(selector, HTMLDialogElement), document.activeElement];
  cover(true);
  dialog.show();
  return new Promise((resolve) => {
    finish = (answer) => {
      finish = null;
      dialog.close();
      cover(false);
      if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
      resolve(answer);
    };
  });
}

// The answer to a question about one game must not act on the next.
onState(({ game }) => {
  if (game.number !== gameNumber && layer.querySelector("dialog.question[open]")) closeDialog();
  gameNumber = game.number;
});

/** @type {(covered: boolean) => void} */
function cover(covered) {
  layer.hidden = !covered;
  element("main").inert = covered;
}

/** @type {(question: string, explanation: string, yes: string) => Promise<boolean>} */
export async function confirm(question, explanation, yes) {
  write("#question", question);
  write("#explanation", explanation);
  write('#confirm [value="yes"]', yes);
  return (await ask("#confirm")) === "yes";
}

export const keptUnfinished = "The game in hand is kept, and you can take it up again under Games.";

/**
 * Asks first, if the board is another program's.
 * @type {(ifItPlaysOn?: string) => Promise<boolean>}
 */
export async function mayTakeFromGUI(ifItPlaysOn = "it does so without the board") {
  if (!state?.game.locked) return true;
  return confirm("Take the board from the GUI?", `Its game is kept. If it plays on, ${ifItPlaysOn}.`, "Take the board");
}

/**
 * Asks first, if the board is another program's or a game on it would end.
 * @type {(ifAGUIPlaysOn?: string) => Promise<boolean>}
 */
export async function mayTakeBoard(ifAGUIPlaysOn) {
  if (state?.game.locked || !state?.game.inProgress) return mayTakeFromGUI(ifAGUIPlaysOn);
  return confirm("End this game?", keptUnfinished, "End the game");
}

layer.addEventListener("click", ({ target }) => {
  const pressed = target instanceof Element && target.closest("button[value]");
  if (pressed) closeDialog(pressed.getAttribute("value") ?? "");
});
document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") closeDialog();
});
