// A teacher's draft lessons, which outlive the tab and are shared with the others. See pages/lessons/drafts.py and docs/formats.md.

import { isEmbedded } from "./history.js";

const PREFIX = "worked-metrics.lesson.1.";
// The text of each draft as Python has it.
let known = new Map();
// The changes that the storage has refused, by id.
const unstored = new Map();
let isReportedAtRisk = false;
let send;

function read() {
  const texts = new Map();
  try {
    for (const key of isEmbedded ? [] : Object.keys(localStorage)) {
      if (key.startsWith(PREFIX)) texts.set(key.slice(PREFIX.length), localStorage.getItem(key));
    }
  } catch {
    // The browser allows no storage, and the first change will say so.
  }
  for (const { id, text } of unstored.values()) text ? texts.set(id, text) : texts.delete(id);
  return texts;
}

// What a new session needs.
export function allDrafts() {
  [known, isReportedAtRisk] = [read(), unstored.size > 0];
  return { drafts: Object.fromEntries(known), at_risk: isReportedAtRisk };
}

// Tells Python what other tabs have changed, and whether everything is stored.
function report() {
  const [earlier, wasAtRisk] = [known, isReportedAtRisk];
  const { at_risk } = allDrafts();
  const changed = [...new Set([...earlier.keys(), ...known.keys()])].filter((id) => earlier.get(id) !== known.get(id));
  const drafts = Object.fromEntries(changed.map((id) => [id, known.get(id) ?? null]));
  if (changed.length || at_risk !== wasAtRisk) send({ do: "drafts", drafts, at_risk });
}

function write({ id, base, text }) {
  const present = localStorage.getItem(PREFIX + id);
  const revision = /"revision":"([\w-]+)"/.exec(present)?.[1];
  // Another tab has changed it meanwhile, and its version becomes a draft of its own.
  if (revision && revision !== base) {
    localStorage.setItem(PREFIX + revision, present);
    // That version may be on its way to Python, which must then hear of this one again.
    known.delete(id);
  }
  if (text) localStorage.setItem(PREFIX + id, text);
  else localStorage.removeItem(PREFIX + id);
}

// Each change has a draft's id, its text or null, and the revision that it was made from.
export function storeDrafts(changes) {
  if (!changes.length) return;
  for (const change of changes) {
    unstored.set(change.id, { ...change, base: unstored.get(change.id)?.base ?? change.base });
    change.text ? known.set(change.id, change.text) : known.delete(change.id);
  }
  // Deletions go first, as they may make room for the rest.
  for (const change of [...unstored.values()].sort((a, b) => Boolean(a.text) - Boolean(b.text))) {
    try {
      write(change);
      unstored.delete(change.id);
    } catch {
      // It is tried again with the next change, and the editor warns of it until then.
    }
  }
  report();
}

export function watchDrafts(outbox) {
  send = (event) => outbox.send(event);
  // A tab in the background catches up when it is next looked at.
  const catchUp = () => document.hidden || report();
  addEventListener("storage", catchUp);
  addEventListener("pageshow", ({ persisted }) => persisted && catchUp());
  document.addEventListener("visibilitychange", catchUp);
  addEventListener("beforeunload", (event) => {
    const isUnanswered = document.documentElement.dataset.connection && outbox.entries.some(({ event }) => event.do === "write");
    if (unstored.size || isUnanswered) event.preventDefault();
  });
}
