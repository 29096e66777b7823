// Requests to the service. A refusal is shown as a toast. The address's query holds the token, if any.

/** @import { Actions, GameBody } from "../types.js" */
import { clearToast, toast } from "../toast.js";

export const unreachable = "The board service does not answer. If the gantry must stop, cut its power.";
const dropped = "Halt has cut short a request that had no answer yet. It may not have been carried out.";

/** @type {(path: string) => string} */
export const address = (path) => path + location.search;

let unanswered = new AbortController();
const otherTabs = new BroadcastChannel("halt");
otherTabs.onmessage = dropUnanswered;

/** @type {() => void} */
function dropUnanswered() {
  unanswered.abort();
  unanswered = new AbortController();
}

/**
 * Resolves to the reply, which is {} if there is none, or to null if the request failed.
 * @type {(path: string, options?: RequestInit) => Promise<any>}
 */
export async function request(path, options = {}) {
  const { signal = unanswered.signal } = options;
  clearToast();
  try {
    const response = await fetch(address(path), { ...options, signal });
    if (response.ok) return response.status === 204 ? {} : await response.json();
    toast(await response.text());
  } catch {
    toast(signal?.aborted ? dropped : unreachable);
  }
  return null;
}

/** @type {(body: object) => RequestInit} */
function post(body) {
  return { method: "POST", headers: { "Content-Type": "application/json", "Lodestone-Voice": "page" }, body: JSON.stringify(body) };
}

/** @type {Set<string>} */
const underWay = new Set();

/**
 * Runs an action, unless the very same one has had no answer yet.
 * @type {<Name extends keyof Actions>(action: Name, body?: Partial<Actions[Name]["body"]>) => Promise<Actions[Name]["reply"] | null>}
 */
export async function send(action, body = {}) {
  const options = post(body);
  const key = action + options.body;
  if (underWay.has(key)) return null;
  underWay.add(key);
  const reply = await request(`/api/${action}`, options);
  underWay.delete(key);
  return reply;
}

/**
 * Slow requests, from any tab, could hold all of the browser's six connections, so they are dropped first. A halt itself
 * never is: a frozen service may yet read it.
 * @type {() => Promise<any>}
 */
export function sendHalt() {
  dropUnanswered();
  otherTabs.postMessage(null);
  return request("/api/halt", { ...post({}), signal: null });
}

/**
 * Sends a request that has a FEN, if that can be read and any question is answered yes. It then says what was put right.
 * @type {(action: "start" | "setup", body: Partial<GameBody>, mayGoOn?: () => Promise<boolean>) => Promise<boolean>}
 */
export async function sendPosition(action, body, mayGoOn = async () => true) {
  const read = body.fen ? await send("read-fen", { fen: body.fen }) : { note: "" };
  if (!read || !(await mayGoOn()) || !(await send(action, body))) return false;
  if (read.note) toast(read.note, "note");
  return true;
}

// A button with data-action needs no script of its own.
document.addEventListener("click", ({ target }) => {
  const action = target instanceof Element && target.closest("[data-action]")?.getAttribute("data-action");
  if (action) void send(/** @type {keyof Actions} */ (action));
});
