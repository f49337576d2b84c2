// At the projector, a clicker's keys go to the remote even when a cell or an option still has the focus.

// In pixels. Less than this is only padding.
const UNSEEN_HEIGHT = 32;

function isForText(field, key) {
  if (field.type !== "text") return false;
  const { value, selectionStart, selectionEnd } = field;
  const isCaret = selectionStart === selectionEnd;
  if (key === "ArrowLeft") return isCaret && selectionStart > 0;
  if (key === "ArrowRight") return isCaret && selectionEnd < value.length;
  // A space may be part of a class's name that another cell already has.
  const typed = `${value.slice(0, selectionStart)} `;
  return key === "Space" && isCaret && [...document.querySelectorAll("[data-grid] input")].some((other) => other.value.startsWith(typed));
}

// A slide that is taller than the screen is paged through before the next one comes.
function scrollOn() {
  const boxes = document.querySelectorAll(".story.opening, .walk .results:not(:has(.stepping, .enlarged))");
  const box = [...boxes].find((each) => each.scrollHeight - each.clientHeight - each.scrollTop > UNSEEN_HEIGHT);
  box?.scrollBy(0, 0.85 * box.clientHeight);
  return Boolean(box);
}

function onKey(event) {
  const { target } = event;
  const key = event.key === " " ? "Space" : event.key;
  const isModified = event.shiftKey || event.ctrlKey || event.metaKey || event.altKey;
  // A key with the code 229 is for an input method.
  if (!key || isModified || event.isComposing || event.keyCode === 229) return;
  const button = document.querySelector(`.projecting .remote [data-keys~="${CSS.escape(key)}"]`);
  if (!button || target.closest(".panel, [data-arrows], [data-mask]") || isForText(target, key)) return;
  const hasScrolled = button.matches(".primary") && scrollOn();
  if (!hasScrolled && target.closest(".remote")) return;
  event.preventDefault();
  event.stopPropagation();
  if (hasScrolled) return;
  button.closest(".remote").querySelector(".primary")?.focus({ preventScroll: true });
  button.click();
}

addEventListener("keydown", onKey, true);

// Keeps the newest line of a step in view, and the keyboard on the remote.
export function follow(root) {
  (root.querySelector(".remote .parts") ? document.querySelector(".walk .results") : root.closest(".results"))?.scrollTo(0, 0);
  (root.querySelector(".step .tone-hidden") ?? root.querySelector(".step > :last-child"))?.scrollIntoView({ block: "nearest" });
  if (document.activeElement.matches("button:not(.remote [data-keys])"))
    root.querySelector(".remote .primary")?.focus({ preventScroll: true });
}
