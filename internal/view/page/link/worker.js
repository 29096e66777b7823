// The shared worker: one stream for all of a browser's tabs. A tab posts true to join, and false to leave.

/** @import { Report } from "../store.js" */
import { follow } from "./stream.js";

/** @type {Set<MessagePort>} */
const tabs = new Set();
/** @type {Report | null} */
let latest = null;

self.addEventListener("connect", (event) => {
  const [tab] = /** @type {MessageEvent} */ (event).ports;
  tab.onmessage = ({ data: joins }) => {
    if (joins) tabs.add(tab);
    else tabs.delete(tab);
    if (joins && latest) tab.postMessage(latest);
  };
});

/** @type {(report: Report) => void} */
function tell(report) {
  latest = report;
  for (const tab of tabs) tab.postMessage(report);
}

void follow(`/events${location.search}`, tell, new AbortController().signal);
