// What belongs to the browser tab as a whole: its address, what it keeps, downloads and shortcut keys.

import { outbox } from "./outbox.js";

let known = {};
let lastErrand = 0;

// Practice progress is in lists of ids, so two tabs can both add to it. See docs/formats.md.
function progress(key, additions = []) {
  try {
    const stored = JSON.parse(localStorage.getItem(key)) ?? [];
    const all = [...new Set([...stored, ...additions])];
    if (all.length > stored.length) localStorage.setItem(key, JSON.stringify(all));
    return all;
  } catch {
    // The browser does not allow storage, so progress lasts as long as the page.
    return additions;
  }
}

const solved = () => progress("worked-metrics.solved.1", known.solved);
const opened = () => progress("worked-metrics.opened.1", keepsakes.practice?.opened);

// What was typed on each page, which outlives the server's memory of it but not the tab.
const KEEPSAKES = "worked-metrics.kept.1";
let keepsakes = {};
try {
  keepsakes = JSON.parse(sessionStorage.getItem(KEEPSAKES)) ?? {};
} catch {
  // Without storage they still outlive a restart, though not a reload.
}

function storeKeepsakes() {
  try {
    sessionStorage.setItem(KEEPSAKES, JSON.stringify(keepsakes));
  } catch {
    // As above.
  }
}

// The address bar may lag behind the last answer, which is what unanswered events follow on from.
export function arrival() {
  const wanted = known.address && new URL(`./${known.address}`, location.href);
  const address = wanted?.pathname === location.pathname ? wanted.href : location.href;
  lastErrand = 0;
  return { do: "arrive", address, solved: solved(), keepsakes: { ...keepsakes, practice: { ...keepsakes.practice, opened: opened() } } };
}

function keepAddress() {
  if (!known.address || outbox.isWaiting("bar")) return;
  const wanted = new URL(`./${known.address}`, location.href);
  if (wanted.pathname !== location.pathname || wanted.href === location.href) return;
  try {
    history.replaceState(history.state, "", wanted);
  } catch {
    // Browsers limit how often this may be done. The timer below catches up.
  }
}

function download({ name, text }) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function scrollTo(selector, tries = 20) {
  const target = document.querySelector(selector);
  if (target) setTimeout(() => target.scrollIntoView(), 300);
  else if (tries) setTimeout(() => scrollTo(selector, tries - 1), 100);
}

export function updateTab(tab) {
  const newest = () => `${known.solved?.at(-1)} ${keepsakes.practice?.opened?.at(-1)}`;
  const before = newest();
  known = tab;
  keepsakes = { ...keepsakes, ...tab.keepsakes };
  if (newest() !== before) {
    solved();
    opened();
  }
  if (document.documentElement.lang !== tab.lang) document.documentElement.lang = tab.lang;
  // A class, because html:has() would restyle the whole page at every edit.
  document.documentElement.classList.toggle("projecting", tab.projecting);
  // Rewriting the address is slow, so during typing the score is painted first.
  if (document.activeElement.matches("input")) setTimeout(keepAddress, 120);
  else keepAddress();
  const [number, errand] = tab.errand;
  if (number <= lastErrand) return;
  lastErrand = number;
  outbox.send("bar", { do: "done", errand: number });
  if (errand.download) download(errand.download);
  if (errand.scroll) scrollTo(errand.scroll);
}

setInterval(keepAddress, 500);
addEventListener("popstate", () => {
  if (!outbox.component) return;
  outbox.followAddressBar();
  outbox.send("bar", { do: "arrive", address: location.href, solved: solved() });
});
addEventListener("pagehide", storeKeepsakes);
document.addEventListener("visibilitychange", storeKeepsakes);

// A button with data-keys is pressed by those keys. The last on the page wins, so a panel closes before a mode ends.
addEventListener("keydown", (event) => {
  const key = event.key === " " ? "Space" : event.key;
  const isForField = event.target.closest?.(key === "Space" ? "input, select, summary, button" : "input, select");
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  if (isForField && !key.startsWith("Page") && key !== "Escape") return;
  const button = [...document.querySelectorAll(`[data-keys~="${CSS.escape(key)}"]`)].at(-1);
  if (!button) return;
  event.preventDefault();
  button.click();
});
