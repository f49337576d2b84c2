// What belongs to the browser tab as a whole: its address, progress, downloads and shortcut keys.

import { outbox } from "./outbox.js";
import { entries, handBack } from "./storage.js";

let known = {};
let lastErrand = 0;
let lastProgress;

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
const opened = () => progress("worked-metrics.opened.1", entries().practice?.opened);

// The address bar may lag behind the last answer, which is what unanswered events follow on from.
export function arrival() {
  const wanted = known.address && new URL(`./${known.address}`, location.href);
  const address = wanted?.pathname === location.pathname ? wanted.href : location.href;
  lastErrand = 0;
  const [pieces, kept] = handBack();
  const keepsakes = { ...kept, practice: { ...kept.practice, opened: opened() } };
  return [...pieces, { do: "arrive", address, visited: Boolean(known.address) || isVisited(), solved: solved(), keepsakes }];
}

// A link's table is opened when its entry in the history is new, and not on a reload or on Back.
const isVisited = () => Boolean(history.state?.visited);

function keepAddress() {
  if (!known.address || outbox.isWaiting("bar")) return;
  const wanted = new URL(`./${known.address}`, location.href);
  if (wanted.pathname !== location.pathname || (wanted.href === location.href && isVisited())) return;
  try {
    history.replaceState({ ...history.state, visited: true }, "", wanted);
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
  const newest = () => `${known.solved?.at(-1)} ${entries().practice?.opened?.at(-1)}`;
  known = tab;
  if (newest() !== lastProgress) {
    lastProgress = newest();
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
  outbox.send("bar", { do: "arrive", address: location.href, visited: isVisited(), solved: solved() });
});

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
