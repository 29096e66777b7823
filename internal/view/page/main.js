// Joins the page to the service: states come in, and orders go out. The address's query holds the token, if any.

/** @import { State } from "./types.js" */
import { ask, find } from "./dom.js";
import { animatePanel, complain, drawOffline, drawPanel } from "./panel.js";
import { animateTable, drawTable } from "./table.js";

const silenceMS = 12000; // over two of the service's heartbeats

/** @type {State | null} */
let state = null;
let arrivedAt = 0;
let picked = "";

/** @returns {void} */
function connect() {
  const source = new EventSource(`/events${location.search}`);
  let watchdog = setTimeout(retry, silenceMS);

  /** @returns {void} */
  function retry() {
    clearTimeout(watchdog);
    source.close();
    state = null;
    drawOffline();
    setTimeout(connect, 1000);
  }

  source.onerror = retry;
  source.onmessage = (event) => {
    clearTimeout(watchdog);
    watchdog = setTimeout(retry, silenceMS);
    receive(JSON.parse(event.data));
  };
}

/**
 * @param {State} next
 * @returns {void}
 */
function receive(next) {
  if (next.edition !== document.documentElement.dataset.edition) {
    location.reload(); // the service has come back with another machine
    return;
  }
  [state, arrivedAt] = [next, performance.now()];
  if (!next.game.legal.some((move) => move.startsWith(picked))) picked = "";
  drawTable(next, picked);
  drawPanel(next);
}

/** @returns {void} */
function animate() {
  if (state) {
    const since = ((performance.now() - arrivedAt) / 1000) * state.speed;
    animateTable(state, since);
    animatePanel(state, since);
  }
  requestAnimationFrame(animate);
}

/**
 * @param {string} action
 * @param {{ move?: string, fen?: string }} order
 * @returns {Promise<void>}
 */
async function send(action, order = {}) {
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(`/api/${action}${location.search}`, { method: "POST", headers, body: JSON.stringify(order) });
    if (!response.ok) complain(await response.text());
  } catch {
    complain("The board service cannot be reached. If the gantry must stop, cut its power.");
  }
}

/**
 * @param {string} square
 * @returns {Promise<void>}
 */
async function pick(square) {
  if (!state) return;
  const { legal } = state.game;
  const moves = picked ? legal.filter((move) => move.startsWith(picked + square)) : [];
  picked = !moves.length && square !== picked && legal.some((move) => move.startsWith(square)) ? square : "";
  drawTable(state, picked);
  const promotion = moves.length > 1 ? await ask("#promotion") : "";
  const move = moves.find((candidate) => candidate.slice(4) === promotion);
  if (move) await send("move", { move });
}

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element)) return;
  const [action, square] = [target.getAttribute("data-action"), target.getAttribute("data-square")];
  if (action) void send(action);
  if (square) void pick(square);
});
find("#flip", HTMLElement).onclick = () => find("#table", HTMLElement).classList.toggle("flipped");
find("#by-hand", HTMLElement).onclick = async () => {
  if (await ask("#confirm")) await send("assume");
};
find("#setup", HTMLFormElement).onsubmit = (event) => {
  event.preventDefault();
  void send("setup", { fen: find("#fen", HTMLInputElement).value });
};

connect();
animate();
