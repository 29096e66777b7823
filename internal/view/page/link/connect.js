// A browser opens six connections to a server, and no more. With a stream for each tab, six tabs would leave none for
// Halt. So the tabs share one stream. Where there are no shared workers, as on some phones, only a tab in view has one.

/** @import { Report } from "../store.js" */
import { address } from "./api.js";
import { follow } from "./stream.js";

/** @type {(report: (report: Report) => void) => void} */
export function connect(report) {
  try {
    share(report);
  } catch {
    followWhileVisible(report);
  }
}

/** @type {(report: (report: Report) => void) => void} */
function share(report) {
  const worker = new SharedWorker(address("/page/link/worker.js"), { type: "module", name: document.documentElement.dataset.edition });
  worker.onerror = () => followWhileVisible(report);
  worker.port.onmessage = ({ data }) => report(data);
  worker.port.postMessage(true);
  addEventListener("pagehide", () => worker.port.postMessage(false));
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload()); // the worker may have gone meanwhile
}

/** @type {(report: (report: Report) => void) => void} */
function followWhileVisible(report) {
  let stream = new AbortController();
  const update = () => {
    stream.abort();
    stream = new AbortController();
    if (document.hidden) report({ state: null, refusal: "", at: Date.now() });
    else void follow(address("/events"), report, stream.signal);
  };
  document.addEventListener("visibilitychange", update);
  update();
}
