// Shows HTML from Python and carries events back. See surface.py and protocol.py for the other half.

import { attachGrid, focusWanted } from "./grid.js";
import { morph, syncFields } from "./morph.js";
import { outbox } from "./outbox.js";
import { showPictures } from "./pictures.js";
import { heldPieces, keep } from "./storage.js";
import { arrival, updateTab } from "./tab.js";
import { attachTracing } from "./tracing.js";

const styled = Promise.all(
  ["working.css", "app.css", "metric.css", "data.css", "learning.css"].map(
    (name) =>
      new Promise((done) => {
        const href = new URL(name, import.meta.url);
        document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href, onload: done, onerror: done }));
      }),
  ),
);

function copy(button) {
  getSelection().selectAllChildren(document.getElementById(button.dataset.copy));
  // The newer clipboard interface is missing on the plain-HTTP address of a classroom server.
  if (document.execCommand("copy")) button.textContent = button.dataset.done;
}

// One character past the limit is enough for Python to refuse it.
function textFrom(id) {
  const field = id && document.getElementById(id);
  return field ? { text: field.value.slice(0, Number(field.dataset.longest) + 1) } : {};
}

let uploads = 0;

// Counts the stays in a field, and the drags of a slider. What is entered during one is undone together.
let stay = 1;
addEventListener("focusin", () => stay++, true);
addEventListener("pointerdown", ({ target }) => target.type === "range" && stay++, true);

let isPointerDown = false;
addEventListener("pointerdown", () => (isPointerDown = true), true);
for (const name of ["pointerup", "pointercancel"]) addEventListener(name, () => (isPointerDown = false), true);

// New HTML between the press and the release could move a button from under the pointer.
function afterClick(action) {
  if (isPointerDown) addEventListener("pointerup", action, { once: true });
  else action();
}

// A page names, in data-marks, the fields that it marks on Enter or on leaving them.
const isMarked = (field) => field.matches(document.querySelector("[data-marks]")?.dataset.marks ?? ":not(*)");

class Surface {
  isComposing = false;

  constructor(root) {
    [this.root, this.name] = [root, root.dataset.name];
    root.classList.add("surface");
    root.closest('[data-testid="stElementContainer"]').dataset.part = root.dataset.key;
    this.cellEvent = attachGrid(root, (event) => this.send(event));
    attachTracing(root, (event) => this.send(event));
    root.addEventListener("click", (event) => this.onClick(event));
    root.addEventListener("input", ({ target }) => this.isComposing || this.onInput(target));
    // Half-typed pinyin is not yet text.
    root.addEventListener("compositionstart", () => (this.isComposing = true));
    root.addEventListener("compositionend", ({ target }) => {
      this.isComposing = false;
      this.onInput(target);
    });
    const enter = () => this.send({ do: "blank", entered: true });
    // Safari reports the Enter that confirms pinyin only by its keyCode.
    root.addEventListener("keydown", ({ key, keyCode, target }) => {
      if (key !== "Enter" || keyCode === 229 || !isMarked(target)) return;
      const blanks = [...root.querySelectorAll(".blank input")];
      const next = blanks.includes(target) && target.value && blanks[blanks.indexOf(target) + 1];
      // Leaving a blank marks it.
      next ? next.focus() : enter();
    });
    // A field stays the active element while the learner turns to another window, such as a calculator.
    root.addEventListener("focusout", ({ target }) => target !== document.activeElement && isMarked(target) && afterClick(enter));
  }

  send(event, files) {
    outbox.send(this.name, event, files);
  }

  onFiles(field) {
    const chosen = [...field.files].map((file) => [`${++uploads}`, file]);
    const files = chosen.map(([key, { name, size }]) => ({ key, name, size }));
    const byKey = chosen.filter(([, file]) => file.size <= Number(field.dataset.largest));
    this.send({ do: "uploaded", files, purpose: field.dataset.purpose }, { byKey });
    field.value = "";
  }

  onInput(field) {
    if (field.files?.length) return this.onFiles(field);
    const event = this.cellEvent(field) ?? (field.dataset.input && JSON.parse(field.dataset.input));
    const text = field.type === "checkbox" ? (field.checked ? "True" : "False") : field.value;
    if (event) this.send({ ...event, text, typed: ["text", "range"].includes(field.type) && stay });
  }

  onClick(event) {
    const source = event.target.closest("[data-send], [data-copy]");
    const opensElsewhere = source?.href && (event.ctrlKey || event.metaKey || event.shiftKey);
    if (!source || opensElsewhere) return;
    event.preventDefault();
    source.closest("[popover]")?.hidePopover();
    if (source.dataset.copy) copy(source);
    else this.send({ ...JSON.parse(source.dataset.send), ...textFrom(source.dataset.textFrom) });
  }

  update(html) {
    // HTML written before the newest keystroke would undo it. A fresh answer is on its way.
    if (html === undefined || (outbox.isWaiting(this.name) && this.root.hasChildNodes()) || this.isComposing) return;
    const followed = this.root.querySelector("[data-follow]")?.dataset.follow;
    this.keepingCaret(() => {
      if (html !== this.html || this.root.querySelector("[data-sketched]")) {
        morph(this.root, Object.assign(document.createElement("template"), { innerHTML: html }).content);
      }
      syncFields(this.root);
    });
    this.html = html;
    if (followed !== this.root.querySelector("[data-follow]")?.dataset.follow) {
      this.root.querySelector(".step > :last-child")?.scrollIntoView({ block: "nearest" });
      // Space would otherwise press again whichever button led here.
      if (document.activeElement.matches("button:not(.remote [data-keys])"))
        this.root.querySelector(".remote .primary")?.focus({ preventScroll: true });
    }
  }

  // A change of page or shape can remove the focused field, or give its element to another.
  keepingCaret(change) {
    const field = document.activeElement;
    const { ariaLabel: label, value, selectionStart, selectionEnd } = field;
    const { count } = field.dataset;
    const isHere = this.root.contains(field);
    change();
    // A count stays where it is when another class becomes positive and its label changes.
    if (!isHere || !label || (field.isConnected && field.dataset.count && field.dataset.count === count)) return;
    // A sketched cell is blank until its text arrives.
    if (document.activeElement.ariaLabel === label) return value === "" && field.value && field.select();
    const heir = [...this.root.querySelectorAll("input[type=text]")].find((other) => other.ariaLabel === label);
    if (heir) heir.focus();
    else if (document.activeElement === document.body) [...this.root.querySelectorAll("input[data-column]")].at(-1)?.focus();
    // Focus selects a whole cell, which the next keystroke would replace.
    if (heir && heir.value === value) heir.setSelectionRange(selectionStart, selectionEnd);
  }
}

const surfaces = new Map();
// The digests of the page's parts by name, and their text by digest.
let parts = {};
let texts = new Map();
const BOXES = ["stElementContainer", "stLayoutWrapper", "stColumn"].map((id) => `[data-testid="${id}"]`).join();

const places = document.getElementsByClassName("place");

function paint() {
  for (const place of surfaces.keys()) if (!place.isConnected) surfaces.delete(place);
  for (const place of places) if (!surfaces.has(place)) surfaces.set(place, new Surface(place));
  for (const surface of surfaces.values()) surface.update(texts.get(parts[surface.name]));
  for (const box of document.querySelectorAll(BOXES)) {
    const inside = [...surfaces.values()].filter(({ root }) => box.contains(root));
    box.toggleAttribute("hidden", inside.length > 0 && !inside.some(({ root }) => root.hasChildNodes()));
    if (box.dataset.part && !inside.length) delete box.dataset.part;
  }
  focusWanted();
}

// Streamlit may lay a page out after its contents have been delivered.
styled.then(() =>
  new MutationObserver(() => [...places].every((place) => surfaces.has(place)) || paint()).observe(document.body, {
    childList: true,
    subtree: true,
  }),
);

function show({ fresh, pictures, tab, saved, ...contents }) {
  parts = contents.parts;
  const digests = Object.values({ ...parts, ...pictures });
  texts = new Map(digests.map((digest) => [digest, fresh[digest] ?? texts.get(digest)]));
  const isKept = keep(saved, fresh, (whole) => outbox.send("bar", { do: "stored", whole }));
  outbox.held = [...digests, ...heldPieces()];
  updateTab(tab);
  showPictures(pictures, texts);
  styled.then(paint);
  return isKept;
}

export const connect = (component) => outbox.connect(component, arrival, show);
