// The players' names and clocks, each on their own side of the board.

import { element, show, write } from "../dom.js";
import { onFrame, onState } from "../store.js";
import { isFlipped } from "./frame.js";

const lowSeconds = 20;

/** @type {(seat: number) => string} */
const bar = (seat) => (isFlipped() === (seat === 0) ? "#far" : "#near");

/** @type {(seconds: number) => string} */
function clockText(seconds) {
  if (seconds < 10) return `0:0${(Math.floor(seconds * 10) / 10).toFixed(1)}`;
  const whole = Math.floor(seconds);
  const parts = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60, whole % 60].slice(whole < 3600 ? 1 : 0);
  return parts.map((part, i) => String(part).padStart(i ? 2 : 1, "0")).join(":");
}

onState(({ game }) => {
  game.seats.forEach(({ side, name }, i) => {
    element(bar(i)).dataset.side = side;
    element(bar(i)).classList.toggle("to-move", side === game.turn && !game.over);
    write(`${bar(i)} .name`, name);
    show(`${bar(i)} .clock`, game.clock);
  });
});

onFrame(({ game: { clock, seats } }, since) => {
  clock?.left.forEach((seconds, i) => {
    const running = clock.running && seats[i].side === clock.side;
    const left = Math.max(0, running ? seconds - since : seconds);
    const { classList } = write(`${bar(i)} .clock`, clockText(left));
    classList.toggle("running", running);
    classList.toggle("low", left === 0 || (running && left < lowSeconds));
  });
});
