// Starts the app on the Streamlit host. See mount.py.

import { start } from "./app.js";
import { loadVega } from "./charts.js";
import { SocketTransport } from "./socket.js";
import { restoreTitle } from "./tab.js";

const styles = Object.assign(document.createElement("link"), { rel: "stylesheet", href: new URL("styles.css", import.meta.url) });
const styled = new Promise((done) => document.head.append(Object.assign(styles, { onload: done, onerror: done })));
let isMounted = false;

export let outbox;

// Streamlit calls this again whenever it reconnects. The app has a root of its own, and the rest of the page is hidden.
export async function mount({ bar }) {
  if (isMounted) return;
  isMounted = true;
  // Streamlit turns an unknown address into the home page's, where the app would say what was wrong with it.
  const asked = new URL(performance.getEntriesByType("navigation")[0].name);
  if (asked.pathname !== location.pathname) history.replaceState(null, "", asked);
  // From here on the address and title are the app's. Streamlit would put back those of the page it last ran.
  history.pushState = history.replaceState = () => {};
  new MutationObserver(restoreTitle).observe(document.querySelector("title"), { childList: true });
  const root = Object.assign(document.createElement("div"), { className: "app" });
  root.innerHTML = `<div data-region="bar">${bar}</div><main tabindex="-1"></main>`;
  const transport = new SocketTransport();
  transport.ready = styled.then(() => {
    for (const sheet of document.styleSheets) sheet.disabled = sheet.ownerNode !== styles;
    document.body.append(root);
  });
  outbox = start(root, transport);
  transport.onDrop = () => outbox.poll();
  requestAnimationFrame(loadVega);
}
