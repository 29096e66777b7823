// The board's announcements, with a sound and then the browser's speech. The service decides what is still worth hearing.

import { input, write } from "../dom.js";
import { onOffline, onState, state } from "../store.js";

/** @typedef {import("../types.js").State["speech"]["said"][number]} Utterance */

const storageKey = "lodestone-speech";
const noteSeconds = 0.11;
const characterMS = 200; // about three times what a voice needs
const toggle = input("#speaking");
const voice = "speechSynthesis" in window ? speechSynthesis : null;

/** @type {Record<string, number[]>} The notes of each kind's sound, in hertz. */
const tunes = {
  move: [440],
  turn: [523, 659],
  illegal: [220, 185],
  wrong: [220, 185],
  ask: [659, 523],
  time: [880, 880],
  result: [523, 659, 784],
  solved: [523, 659, 784],
  magnet: [988, 740, 988, 740],
};

/** @type {AudioContext | undefined} */
let audio;
/** @type {Set<number> | null} The numbers that need no saying. It is null until the first state of a connection. */
let passed = null;
/** @type {{ kind: string, timer: number } | null} */
let saying = null;

/**
 * Plays a kind's sound, and returns how many milliseconds that takes.
 * @type {(kind: string) => number}
 */
function playTune(kind) {
  const notes = tunes[kind] ?? [587];
  const context = (audio ??= new AudioContext());
  if (context.state !== "running") void context.resume(); // browsers allow that once the page has been touched
  if (context.state !== "running") return 0; // else the notes would wait, and all sound at that touch
  notes.forEach((frequency, i) => {
    const start = context.currentTime + i * noteSeconds;
    const note = new OscillatorNode(context, { frequency, type: "triangle" });
    const volume = new GainNode(context);
    volume.gain.setValueAtTime(0.25, start).exponentialRampToValueAtTime(0.005, start + noteSeconds);
    note.connect(volume).connect(context.destination);
    note.start(start);
    note.stop(start + noteSeconds);
  });
  return notes.length * noteSeconds * 1000;
}

/** @type {() => void} */
function hush() {
  clearTimeout(saying?.timer);
  saying = null;
  voice?.cancel();
}

/** @type {(utterance: Pick<Utterance, "kind" | "text">) => void} */
function say({ kind, text }) {
  hush();
  const current = { kind, timer: 0 };
  const finish = () => {
    if (saying !== current) return;
    hush();
    sayNext();
  };
  saying = current;
  current.timer = setTimeout(() => {
    if (!voice) return finish();
    // Some voices take tags and brackets for commands.
    const speech = new SpeechSynthesisUtterance(text.replace(/[<>[\]&]/g, " "));
    voice.speak(Object.assign(speech, { lang: "en", onend: finish, onerror: finish }));
    current.timer = setTimeout(finish, 2000 + text.length * characterMS); // a browser may never tell of the end
  }, playTune(kind));
}

/** @type {() => void} */
function sayNext() {
  const next = state?.speech.said.find(({ number }) => !passed?.has(number));
  const urgent = next?.kind === "magnet" && saying?.kind !== "magnet";
  if (!next || (saying && !urgent)) return;
  passed?.add(next.number);
  say(next);
}

onState(({ speech: { said, problems } }) => {
  const isOld = (/** @type {Utterance} */ { number, kind }) => !toggle.checked || (passed?.has(number) ?? !["ask", "magnet"].includes(kind));
  passed = new Set(said.filter(isOld).map(({ number }) => number));
  sayNext();
  const latest = said.find(({ kind }) => kind === "magnet") ?? said.at(-1);
  write("#said", latest?.text ?? "").hidden = !toggle.checked;
  write("#speech-problem", problems.join(" ")).hidden = !problems.length;
});

onOffline(() => {
  passed = null; // the next service counts from 1 again
  hush();
});

try {
  toggle.checked = localStorage.getItem(storageKey) === "on";
  toggle.addEventListener("change", () => localStorage.setItem(storageKey, toggle.checked ? "on" : "off"));
} catch {
  // A browser that stores nothing forgets the choice.
}

// A phone lets a page speak only if it has first done so in answer to a touch.
toggle.onchange = () => {
  hush();
  if (!toggle.checked) return;
  playTune("turn");
  voice?.speak(Object.assign(new SpeechSynthesisUtterance("Speech is on."), { lang: "en" }));
};
