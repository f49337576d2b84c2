// The learner's work, which outlives Python's memory of it but not the tab. See saved_state.py and docs/formats.md.

import { isEmbedded } from "./history.js";
import { storeHomework, withStoredHomework } from "./homework.js";

// Frames of one site in one page share their storage, so each embedded table has names of its own.
const PREFIX = isEmbedded ? `worked-metrics.embed${location.pathname}${location.hash.slice(-24)}` : "worked-metrics";
const ENTRIES = `${PREFIX}.kept.2`;
const EARLIER_ENTRIES = `${PREFIX}.kept.1`;
const UNSENT = `${PREFIX}.unsent.1`;
const PIECE = `${PREFIX}.piece.`;

// The texts that Python has cut the tables into, by id.
const pieces = new Map();
// What Python last said there is to keep, and the last of that for which every piece has come.
let latest = { entries: {}, ids: [] };
let whole = latest;
let isStored = true;
let timer;
let isAllowed = true;
// What an earlier page of this tab had not yet had an answer to, and the function that gives this page's.
let leftUnsent = null;
let unsent = () => null;
// The storage as this page left it, and whether another page of the tab has written there since.
let leftAs;
let isOutdated = false;

const storedIds = () =>
  Object.keys(sessionStorage)
    .filter((key) => key.startsWith(PIECE))
    .map((key) => key.slice(PIECE.length));

try {
  for (const id of storedIds()) pieces.set(id, sessionStorage.getItem(PIECE + id));
  const entries = JSON.parse(sessionStorage.getItem(ENTRIES) ?? sessionStorage.getItem(EARLIER_ENTRIES));
  whole = latest = { entries: entries ?? {}, ids: [...pieces.keys()] };
  leftUnsent = JSON.parse(sessionStorage.getItem(UNSENT));
} catch (error) {
  // Without storage the work still outlives a restart, though not a reload.
  isAllowed = error instanceof SyntaxError;
}

function write() {
  const wanted = new Set(latest.ids.filter((id) => pieces.has(id)));
  for (const id of storedIds()) if (!wanted.delete(id)) sessionStorage.removeItem(PIECE + id);
  sessionStorage.removeItem(EARLIER_ENTRIES);
  sessionStorage.setItem(ENTRIES, JSON.stringify(latest.entries));
  // The shortest go first, so that a long table does not crowd out the others.
  for (const id of [...wanted].sort((a, b) => pieces.get(a).length - pieces.get(b).length)) {
    sessionStorage.setItem(PIECE + id, pieces.get(id));
  }
}

// Gives whether all of it fitted.
function store() {
  if (isOutdated || !isAllowed) return false;
  const waiting = unsent();
  sessionStorage.removeItem(UNSENT);
  for (const isFromScratch of [false, true]) {
    try {
      if (isFromScratch && timer) for (const id of storedIds()) sessionStorage.removeItem(PIECE + id);
      // Until the first answer there is nothing newer than what is stored.
      if (timer) write();
      break;
    } catch {
      if (isFromScratch) return false;
    }
  }
  try {
    if (waiting) sessionStorage.setItem(UNSENT, JSON.stringify(waiting));
  } catch {
    // A long paste may not fit.
  }
  return true;
}

const snapshot = () => isAllowed && `${sessionStorage.getItem(ENTRIES)} ${sessionStorage.getItem(UNSENT)}`;

document.addEventListener("visibilitychange", () => document.hidden && store());
addEventListener("pagehide", () => {
  store();
  leftAs = snapshot();
});
// Back can wake this page as it was, and it would then write over whatever has been done since.
addEventListener("pageshow", ({ persisted }) => {
  isOutdated = persisted && snapshot() !== leftAs;
  if (isOutdated) location.reload();
});

// Gives what an earlier page left unsent. From now on `current` says what this one would leave.
export function takeUnsent(current) {
  unsent = current;
  return leftUnsent;
}

export const entries = () => latest.entries;
export const heldPieces = () => [...pieces.keys()];

// Gives whether the tab could now hand back everything up to this answer. `report` hears why a reload would lose some.
export function keep(saved, fresh, report) {
  latest = { entries: { ...latest.entries, ...saved.entries }, ids: saved.pieces ?? latest.ids };
  storeHomework(saved.entries.worksheets);
  for (const id of latest.ids) if (id in fresh) pieces.set(id, fresh[id]);
  if (latest.ids.every((id) => pieces.has(id))) whole = latest;
  const needed = new Set([...latest.ids, ...whole.ids]);
  for (const id of pieces.keys()) if (!needed.has(id)) pieces.delete(id);
  clearTimeout(timer);
  timer = setTimeout(() => {
    const fits = store() || !latest.ids.length;
    if (fits !== isStored) report(fits ? "" : isAllowed ? "full" : "blocked");
    isStored = fits;
  }, 1000);
  return whole === latest;
}

// What a new session needs: an event for each piece, and then the entries.
export function handBack() {
  isStored = true;
  const kept = { ...whole.entries, worksheets: withStoredHomework(whole.entries.worksheets) };
  return [whole.ids.map((id) => ({ do: "piece", id, text: pieces.get(id) })), kept];
}
