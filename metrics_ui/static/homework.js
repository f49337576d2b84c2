// Every homework that a teacher has worked on, kept where closing the tab does not lose it. See pages/worksheets/state.py.

import { isEmbedded } from "./history.js";

const PREFIX = "worked-metrics.homework.1.";
// The text of each draft as this tab has it, by id.
const known = new Map();

function read(key) {
  try {
    const stored = JSON.parse(localStorage.getItem(key));
    return stored?.draft?.id ? stored : null;
  } catch {
    // A damaged one stays as it is.
    return null;
  }
}

function write(draft) {
  const [key, text] = [PREFIX + draft.id, JSON.stringify(draft)];
  if (text === known.get(draft.id)) return;
  const present = read(key);
  // Another tab has changed it meanwhile, and its version becomes a homework of its own.
  if (present && ![text, known.get(draft.id)].includes(JSON.stringify(present.draft))) {
    present.draft.id = `${draft.id.slice(0, 8)}-${Date.now()}`;
    localStorage.setItem(PREFIX + present.draft.id, JSON.stringify(present));
  }
  if (draft.problems.length) localStorage.setItem(key, JSON.stringify({ edited: Date.now(), draft }));
  else localStorage.removeItem(key);
  known.set(draft.id, text);
}

const draftsOf = (entry) => [entry?.earlier?.id !== entry?.draft?.id && entry?.earlier, entry?.draft].filter(Boolean);

// `entry` is what the Worksheets page has saved.
export function storeHomework(entry) {
  try {
    if (entry?.is_own && !isEmbedded) draftsOf(entry).forEach(write);
  } catch {
    // The tab's own storage still has it, and the page asks for it to be saved to a file.
  }
}

// The page's entry with the stored drafts, the latest first.
export function withStoredHomework(entry) {
  let stored = [];
  try {
    const keys = isEmbedded ? [] : Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    stored = keys.map(read).filter(Boolean);
  } catch {
    // The browser allows no storage.
  }
  stored = stored.sort((a, b) => b.edited - a.edited).map(({ draft }) => draft);
  for (const draft of [...stored, ...draftsOf(entry)]) known.set(draft.id, JSON.stringify(draft));
  return stored.length ? { ...entry, stored } : entry;
}
