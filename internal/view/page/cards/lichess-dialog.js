// The dialog that signs in to Lichess and gets a game. Nothing contacts Lichess until it is opened.

/** @import { LichessEntry, LichessRequest } from "../types.js" */

import { ask, closeDialog, confirm, mayTakeBoard, returnToBoard } from "../dialog.js";
import { button, create, element, fill, fillList, find, input, onSubmit, show, write } from "../dom.js";
import { send } from "../link/api.js";
import { onState, state } from "../store.js";
import { act, waiting } from "./lichess.js";

const form = find("#lichess-form", HTMLFormElement);
const dialog = find("#lichess-dialog", HTMLDialogElement);
const isLocal = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname); // else a token would cross the network unencrypted
let offeredSignIn = false;

/** @type {(name: string) => string} */
const field = (name) => String(new FormData(form).get(name) ?? "").trim();

onState(({ lichess }) => {
  const signedIn = lichess.signedIn && !lichess.needsSignIn;
  write("#lichess-heading", signedIn && lichess.account ? `Lichess: ${lichess.account}` : "Lichess");
  show("#lichess-sign-in", !signedIn);
  show("#lichess-sign-out", lichess.signedIn);
  show("#lichess-form", signedIn && lichess.mode !== "played");
  show("#lichess-start", signedIn && lichess.mode !== "played");
  show("#lichess-disconnect", lichess.connected);
  fillList("#lichess-problems", lichess.needsSignIn && lichess.outcome ? [lichess.outcome] : lichess.notes);
  fill(element("#lichess-waiting"), waiting(lichess), drawEntry);
  fill(element("#lichess-entries"), lichess.entries, drawEntry);
  if (dialog.open && !signedIn && !offeredSignIn) void offerSignIn();
  offeredSignIn &&= !signedIn;
});

/** @type {(entry: LichessEntry) => HTMLElement} */
function drawEntry({ id, kind, ours, text }) {
  const row = create("li", { className: "row" }, create("span", {}, text));
  /** @type {(label: string, onclick: () => unknown) => void} */
  const add = (label, onclick) => row.append(create("button", { type: "button", onclick }, label));
  if (ours || kind === "accept") add(ours ? "Cancel" : "Decline", () => act("decline", id));
  if (kind) add(kind === "accept" ? "Accept" : "Play", () => get({ kind, id }));
  return row;
}

/** @type {() => void} */
function drawFields() {
  for (const part of form.querySelectorAll("[data-for]")) {
    if (part instanceof HTMLElement) part.hidden = !part.dataset.for?.split(" ").includes(field("kind"));
  }
  input('#lichess-form [name="clock"]').placeholder = field("kind") === "seek" ? "15+10, or 3 days" : "None, 15+10, or 3 days";
  input('#lichess-form [name="level"]').disabled = field("kind") !== "computer"; // hidden, it would still be validated
}

/** @type {() => Promise<void>} */
async function offerSignIn() {
  offeredSignIn = true;
  const links = await send("lichess/begin-sign-in", { origin: location.origin });
  if (!links) return;
  find("#lichess-allow", HTMLAnchorElement).href = links.address;
  find("#lichess-make", HTMLAnchorElement).href = links.tokenPage;
}

/** @type {(request: object) => Promise<void>} */
async function get(request) {
  const turned = dialog.open ? field("turned") !== "" : state?.game.turned;
  if (!(await mayTakeBoard())) return;
  const player = /** @type {LichessRequest["player"]} */ (field("player"));
  if (await send("lichess/get", { ...request, player, turned })) returnToBoard();
}

/** @type {() => object} */
function readRequest() {
  const kind = field("kind");
  const days = /^(\d+) ?d(ays?)?$/i.exec(field("clock"));
  const terms = { side: field("side"), clock: days ? "" : field("clock"), days: Number(days?.[1] ?? 0) };
  const rated = field("rated") !== "";
  const requests = {
    seek: { kind, ...terms, rated },
    friend: { kind: "challenge", ...terms, rated, from: field("from"), friend: field("friend") },
    computer: { kind: "challenge", ...terms, from: field("from"), level: Number(field("level")) },
    tv: { kind, id: field("channel") },
    game: { kind, id: field("id") },
    broadcast: { kind, id: field("id"), friend: field("friend") },
  };
  return new Map(Object.entries(requests)).get(kind) ?? { kind };
}

/** @type {() => void} */
function open() {
  input('#lichess-form [name="turned"]').checked = Boolean(state?.game.turned);
  void ask("#lichess-dialog");
  if (state?.lichess.signedIn && !state.lichess.needsSignIn) void send("lichess/connect");
  else void offerSignIn();
}

drawFields();
show("#lichess-paste", isLocal);
form.oninput = drawFields;
button("#open-lichess").onclick = open;
button("#lichess-review").onclick = open;
element("#lichess-allow").onclick = () => void offerSignIn(); // a link serves once, and this try may be denied
button("#lichess-sign-out").onclick = async () => {
  if (!(await confirm("Sign out of Lichess?", "The token is revoked.", "Sign out"))) return;
  if (await send("lichess/sign-out")) void ask("#lichess-dialog");
};
button("#lichess-disconnect").onclick = async () => {
  if (await send("lichess/disconnect")) closeDialog();
};

onSubmit("#lichess-form", () => get(readRequest()));
onSubmit("#lichess-sign-in", () => {
  const token = input("#lichess-token");
  void send("lichess/sign-in", { token: token.value });
  token.value = "";
});
