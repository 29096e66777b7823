// The top of the page: the badge, Halt, and what the board needs.

import { confirm, keptUnfinished } from "../dialog.js";
import { button, element, show, write } from "../dom.js";
import { send, sendHalt, unreachable } from "../link/api.js";
import { onOffline, onState, state } from "../store.js";

const haltTimeoutMS = 1500;
let haltTimer = 0;
let faultAtHalt = -1;
let faultOnShow = 0;

/** @type {(message: string) => void} */
function warn(message) {
  write("#offline", message.trim()).hidden = !message;
}

onState(({ badge, magnet, state: doing, instruction, remedies, faultNumber }) => {
  const magnetMayBeOn = magnet === "may be on";
  write("#activity", badge).dataset.is = magnetMayBeOn ? "magnet" : doing;
  write("#instruction", instruction);
  show("#fault", instruction);
  element("#fault").classList.toggle("grave", magnetMayBeOn);
  show("#resume", remedies.includes("resume"));
  show("#assume", remedies.includes("assume"));
  faultOnShow = faultNumber;

  document.body.classList.remove("offline");
  if (faultNumber && faultNumber !== faultAtHalt) endHaltWait();
  if (!haltTimer) warn("");
});

// Of all that was on show, only a warning of the magnet stays.
onOffline((refusal) => {
  if (element("#activity").dataset.is !== "magnet") {
    write("#activity", refusal ? "Locked out" : "Reconnecting").dataset.is = "";
    show("#fault", false);
  }
  show("#resume", false);
  show("#assume", false);
  document.body.classList.add("offline");
  warn(refusal || (document.hidden ? "" : unreachable)); // a hidden tab may only have let go of its stream
});

/** @type {() => void} */
function endHaltWait() {
  clearTimeout(haltTimer);
  haltTimer = 0;
}

// The reply comes only once the gantry has stopped, but a new fault shows at once that the halt has arrived.
button("#halt").onclick = async () => {
  faultAtHalt = faultOnShow;
  haltTimer ||= setTimeout(() => {
    warn(`Halt has not been confirmed. ${unreachable}`);
    write("#magnet", "Magnet unknown").dataset.is = "";
  }, haltTimeoutMS);
  const halted = await sendHalt();
  endHaltWait();
  if (halted && state) warn("");
};

button("#resume").onclick = () => send("resume", { fault: faultOnShow });

/** @type {() => Promise<void>} */
async function assume() {
  const facing = state?.game.turned ? "They must be turned round as before, with Black where White usually stands. " : "";
  const explanation = `${facing}Each spare must be on its own slot, and every other slot empty. The board takes your word for it.`;
  const loss = state?.game.locked ? "This takes the board from the GUI, whose game is kept." : state?.game.inProgress ? keptUnfinished : "";
  if (await confirm("Are the pieces in the start position?", `${explanation} ${loss}`, "Yes, they are")) await send("assume");
}

button("#assume").onclick = assume;
button("#by-hand").onclick = assume;
