// No button acts twice on a double tap, and the second tap never answers a question that the first has opened. Halt
// alone always acts.

const doubleMS = 500;
const nearPX = 24;

let first = { x: 0, y: 0, at: -Infinity };
let repeated = false;
let byMouse = false;

/** @type {(event: Event) => void} */
function drop(event) {
  if (!(event.target instanceof Element) || !event.target.closest("button:not(#halt), a, [data-index]")) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

addEventListener("pointerdown", ({ clientX: x, clientY: y, timeStamp: at, pointerType }) => {
  repeated = at - first.at < doubleMS && Math.hypot(x - first.x, y - first.y) < nearPX;
  byMouse = pointerType === "mouse";
  if (!repeated) first = { x, y, at };
}, { capture: true });

// A mouse's clicks are counted by the system, and a finger's are not everywhere. A key's count is 0.
addEventListener("click", (event) => repeated && event.detail > (byMouse ? 1 : 0) && drop(event), { capture: true });
addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && drop(event), { capture: true });
