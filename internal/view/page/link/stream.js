// Reads /events, in a tab or in the shared worker. It uses fetch, since EventSource cannot tell why it was refused.

/** @import { Report } from "../store.js" */

const silenceMS = 7000; // over three of the service's heartbeats
const retryMS = 1000;

/**
 * Reports each state and each failure, and connects again until the signal ends it.
 * @type {(url: string, report: (report: Report) => void, signal: AbortSignal) => Promise<void>}
 */
export async function follow(url, report, signal) {
  while (!signal.aborted) {
    const refusal = await read(url, report, signal).catch(() => "");
    if (signal.aborted) return;
    report({ state: null, refusal, at: Date.now() });
    await new Promise((resolve) => setTimeout(resolve, retryMS));
  }
}

/**
 * Reads one connection to its end, and resolves to the service's refusal if there is one.
 * @type {(url: string, report: (report: Report) => void, signal: AbortSignal) => Promise<string>}
 */
async function read(url, report, signal) {
  const connection = new AbortController();
  const end = () => connection.abort();
  signal.addEventListener("abort", end, { signal: connection.signal });
  let watchdog = setTimeout(end, silenceMS);
  try {
    const response = await fetch(url, { signal: connection.signal, cache: "no-store" });
    if (!response.ok || !response.body) return await response.text();
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let unread = ""; ; ) {
      const { done, value } = await reader.read();
      if (done) return "";
      clearTimeout(watchdog);
      watchdog = setTimeout(end, silenceMS);
      const events = (unread + value).split("\n\n");
      unread = events.pop() ?? "";
      const latest = events.pop();
      if (latest) report({ state: JSON.parse(latest.slice("data: ".length)), refusal: "", at: Date.now() });
    }
  } finally {
    clearTimeout(watchdog);
    end();
  }
}
