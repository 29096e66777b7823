// The card of a game on Lichess: its link, its offers and its chat. It also shows a request that is under way.

/** @import { LichessEntry, LichessState } from "../types.js" */

import { confirm } from "../dialog.js";
import { button, element, fillList, input, onSubmit, show, write } from "../dom.js";
import { send } from "../link/api.js";
import { onState, redraw, state } from "../store.js";

/** @type {(action: string, text?: string) => Promise<any>} */
export const act = (action, text = "") => send("lichess/act", { action, text });

/**
 * The challenges, and any game whose clock runs without the board.
 * @type {(lichess: LichessState) => LichessEntry[]}
 */
export const waiting = ({ mode, busy, entries }) =>
  mode === "played" || busy ? [] : entries.filter((entry) => entry.kind === "accept" || entry.running);

let wasPlaying = false;
let chatClosedIn = -1; // the number of a game

onState(({ lichess, game }) => {
  const playing = lichess.mode === "played";
  if (playing && !wasPlaying) scrollTo({ top: 0 }); // to the board, since the first move has a deadline
  wasPlaying = playing;
  // A finished game's chat stays until the next game is in sight.
  if (!playing && (lichess.busy || waiting(lichess).some((entry) => entry.kind === "accept" && !entry.rematch))) chatClosedIn = game.number;
  const lines = playing || chatClosedIn !== game.number ? lichess.chat : [];
  show("#lichess", lichess.mode || lichess.outcome || lichess.notes.length || waiting(lichess).length || lines.length);
  fillList("#lichess-notes", lichess.notes);
  write("#lichess-outcome span", lichess.outcome);
  show("#lichess-outcome", lichess.outcome);

  const offered = lichess.drawOffered || lichess.takebackAsked;
  show("#lichess-accept-draw", lichess.drawOffered);
  show("#lichess-grant", lichess.takebackAsked);
  show("#lichess-decline", offered);
  show("#lichess-draw", playing && !lichess.abortable && !offered);
  show("#lichess-takeback", playing && !lichess.abortable && !offered);
  show("#lichess-abort", lichess.abortable);
  show("#lichess-claim", lichess.claimable);
  show("#lichess-claim-draw", lichess.claimable);
  show("#lichess-review", lichess.needsSignIn);
  show("#lichess-leave", lichess.mode || lichess.busy);
  write("#lichess-leave", playing ? "Leave" : "Stop");
  show("#lichess-close", !playing && lines.length);

  const chat = element("#lichess-chat");
  const last = chat.lastChild;
  fillList("#lichess-chat", lines);
  if (chat.lastChild !== last) chat.scrollTop = chat.scrollHeight;
  show("#lichess-say", playing);
});

element("#lichess").addEventListener("click", ({ target }) => {
  if (target instanceof HTMLElement && target.dataset.lichess) void act(target.dataset.lichess);
});

// These buttons lie just under the board on a phone, so none ends a game at one tap.
button("#lichess-leave").onclick = async () => {
  if (state?.lichess.mode !== "played") await act("stop");
  else if (await confirm("Leave this game?", "It goes on at Lichess without the board, and your clock runs.", "Leave")) await act("leave");
};

button("#lichess-abort").onclick = async () => {
  if (await confirm("Abort this game?", "It ends with no result.", "Abort")) await act("abort");
};

button("#lichess-draw").onclick = async () => {
  if (await confirm("Offer a draw?", "The game ends if your opponent agrees.", "Offer")) await act("draw");
};

button("#lichess-accept-draw").onclick = async () => {
  if (await confirm("Accept the draw?", "The game ends now.", "Draw")) await act("accept-draw");
};

// It asks first, since it takes the place of "Grant the takeback" under a finger.
button("#lichess-takeback").onclick = async () => {
  if (await confirm("Ask for a takeback?", "Your opponent may refuse.", "Ask")) await act("ask-takeback");
};

button("#lichess-close").onclick = () => {
  chatClosedIn = state?.game.number ?? -1;
  redraw();
};

onSubmit("#lichess-say", async () => {
  const words = input("#lichess-words");
  if (words.readOnly) return; // or a second Enter would say it again
  words.readOnly = true;
  if (await act("say", words.value)) words.value = "";
  words.readOnly = false;
});
