// What the page looks like while events are waiting for Python.

// The grid shows the effect of these at once, or they leave its cells as they are.
const KEEPS_CELLS = new Set(
  "add_row remove_row page aim option weights blank hint check trace trace_row untrace panel export download".split(" "),
);
const { classList, dataset } = document.documentElement;
let focused;

export function showWaiting(main, { entries, isSlow }) {
  const events = entries.filter(({ region }) => region).map(({ event }) => event);
  // The score on show is for the table as it was.
  if (dataset.connection && events.length) classList.add("behind");
  // After Clear or a paste, typing would land in a table that the learner has not seen.
  const isLocked = Boolean(dataset.connection || isSlow) && events.some((event) => !event.typed && !KEEPS_CELLS.has(event.do));
  if (isLocked === classList.contains("locked")) return;
  if (isLocked) focused = document.activeElement;
  classList.toggle("locked", isLocked);
  for (const region of main.querySelectorAll("[data-region=editor], [data-region=problem]")) region.inert = isLocked;
  if (!isLocked && document.activeElement === document.body) focused.focus({ preventScroll: true });
}
