// The dialog of games to replay or review: the kept ones, or those in a PGN text.

/** @import { GameList } from "../types.js" */
import { ask, mayTakeBoard, returnToBoard } from "../dialog.js";
import { button, create, element, find, input, show, write } from "../dom.js";
import { address, request, send } from "../link/api.js";
import { toast } from "../toast.js";
import { openReview } from "./review.js";

/** @typedef {{ pgn: string } | { file: string }} Source */

const maxPGNBytes = 8e6;
const tooLarge = "This is over 8 MB. Take the game out of it first, or use “lodestone replay” in a terminal.";

/** @type {(begin: () => Promise<object | null>) => Promise<void>} */
async function start(begin) {
  const reply = (await mayTakeBoard("it takes the board back")) && (await begin());
  if (!reply) return;
  returnToBoard();
  if ("note" in reply && reply.note) toast(String(reply.note), "note");
}

/** @type {(list: GameList, source: Source | null) => void} With no source they are the kept games. */
function drawList({ games, total, more }, source) {
  const rows = games.map(({ number, players, details, unfinished, damaged }) => {
    const title = create("div", {}, create("p", {}, `${number}. ${players}`), create("p", { className: "quiet" }, details));
    const download = create("a", { className: "button", href: address(`/games/${number}.pgn`), download: "" }, "PGN");
    const choice = source ? { ...source, game: number } : { kept: number };
    const review = create("button", { className: "review", onclick: () => openReview(choice) }, "Review");
    const play = create("button", { onclick: () => start(() => send("replay", choice)) }, "Replay");
    const takeUp = create("button", { className: "take-up", onclick: () => start(() => send("take-up", { kept: number })) }, "Take up");
    const buttons = create("span", { className: "row", hidden: damaged }, source ? "" : download, play, review, unfinished ? takeUp : "");
    return create("li", { className: "row" }, title, buttons);
  });
  element("#games").replaceChildren(...rows);
  write("#library-heading", source ? "Choose a game" : "Kept games");
  show("#download-all", !source && total);
  const shortened = source ? `These are the first ${games.length} games.` : `These are the newest ${games.length} of ${total} games.`;
  write("#games-note", total ? (more ? shortened : "") : "Each game that is played on the board will be kept here.");
}

/** @type {(source: Source) => Promise<void>} */
async function read(source) {
  const list = await send("read-pgn", source);
  if (list) drawList(list, source);
}

/**
 * The service works out a file's encoding, so it gets the bytes.
 * @type {(file: Blob) => Promise<string>}
 */
async function base64(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

find("#download-all", HTMLAnchorElement).href = address("/games.pgn");

button("#open-library").onclick = async () => {
  drawList({ games: [], total: 0, more: false }, null);
  write("#games-note", "");
  void ask("#library");
  const kept = await request("/games");
  if (element("#games").childElementCount) return; // a PGN text was read meanwhile
  if (kept) drawList(kept, null);
  else write("#games-note", "The kept games could not be listed.");
};

button("#read-pgn").onclick = async () => {
  const pgn = find("#pgn", HTMLTextAreaElement).value;
  if (pgn.length > maxPGNBytes) toast(tooLarge);
  else await read({ pgn });
};

const chooser = input("#pgn-file");
button("#upload").onclick = () => chooser.click();
chooser.onchange = async () => {
  const [file] = chooser.files ?? [];
  if (file?.size > maxPGNBytes) toast(tooLarge);
  else if (file) await read({ file: await base64(file) });
  chooser.value = ""; // so that the same file can be chosen again
};
