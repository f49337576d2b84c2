// Starts the app on the static site, with Python in a Web Worker. See runtime/worker.js.

import { start } from "./app.js";
import { loadVega } from "./charts.js";
import { base } from "./history.js";
import { showConnection } from "./tab.js";

const root = document.querySelector(".app");

// Neither is needed for the first answer, so they wait until it is painted. A page on plain HTTP has no service worker.
function loadTheRest() {
  loadVega();
  navigator.serviceWorker?.register(new URL("service-worker.js", base)).catch(() => {});
  navigator.serviceWorker?.controller?.postMessage("started");
}

class WorkerTransport {
  // Its Python serves this tab alone.
  isOwn = true;
  hasAnswered = false;
  // The pre-rendered page is painted first. A tab in the background paints nothing.
  ready = new Promise((done) => {
    requestAnimationFrame(() => setTimeout(done));
    setTimeout(done, 200);
  }).then(() => this.launch());

  launch() {
    this.worker?.terminate();
    showConnection("starting");
    this.worker = new Worker(new URL(root.dataset.worker, base), { type: "module" });
    this.worker.onerror = () => showConnection("failed");
    this.worker.onmessage = ({ data }) => this.hear(data);
    if (this.asked) this.worker.postMessage(this.asked);
  }

  hear({ progress, failed, answer }) {
    if (progress) root.querySelector(".connection progress").value = progress;
    if (failed) {
      console.error(failed);
      showConnection("failed");
    }
    if (!answer) return;
    if (!this.hasAnswered) setTimeout(loadTheRest, 100);
    [this.hasAnswered, this.asked] = [true, undefined];
    showConnection("");
    this.resolve(answer);
  }

  ask(request, file) {
    this.asked = { request, file };
    this.worker.postMessage(this.asked);
    return new Promise((resolve) => {
      this.resolve = resolve;
    });
  }
}

const transport = new WorkerTransport();
export const outbox = start(root, transport);

// Until Python has started, the other language comes sooner as HTML.
function switchLanguageEarly(event) {
  const button = event.target.closest(".languages button");
  if (!button || !outbox.isUntouched) return;
  event.stopPropagation();
  const address = new URL(location.href.replace(/\w+\.html(?=[?#]|$)/, ""));
  address.searchParams.set("lang", JSON.parse(button.dataset.send).lang);
  location.replace(address);
}

root.addEventListener("click", switchLanguageEarly, true);

// If Python never started, a reload would lose what has been typed meanwhile.
root.addEventListener("click", (event) => {
  if (!event.target.closest("[data-reload]") || transport.hasAnswered || !outbox.hasInput) return;
  event.stopPropagation();
  transport.launch();
});
