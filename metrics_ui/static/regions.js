// A region of the page: it turns input and clicks into events, and shows the HTML that Python answers with.

import { attachGrid } from "./grid.js";
import { attachImages } from "./images.js";
import { morph, syncFields } from "./morph.js";
import { follow } from "./projector.js";
import { attachTracing } from "./tracing.js";

// In bytes. A file goes in parts, so that a host with no room for it need not take it in.
const FILE_PART = 1 << 20;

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

// The press of a pointer that is still down, and what waits for its release.
let press;
const waiting = [];
function onPress({ button, target }) {
  press = { isDrag: !button && Boolean(target.closest("[data-mask], [data-chart]")) };
}
addEventListener("pointerdown", onPress, true);
function release() {
  press = undefined;
  for (const action of waiting.splice(0)) action();
}
for (const name of ["pointerup", "pointercancel"]) addEventListener(name, release, true);

// New HTML between the press and the release could move a button from under the pointer.
function afterClick(action) {
  if (press) waiting.push(action);
  else action();
}

// A page names, in data-marks, the fields that it marks on Enter or on leaving them.
const isMarked = (field) => field.matches(document.querySelector("[data-marks]")?.dataset.marks ?? ":not(*)");

const labelOf = (field) => field.getAttribute("aria-label");

const wasChanged = (field) =>
  field.tagName === "SELECT"
    ? [...field.options].some((option) => option.defaultSelected && !option.selected)
    : field.checked !== field.defaultChecked ||
      (field.type === "file" ? field.files.length : field.matches("[value], textarea") && field.value !== field.defaultValue);

export class Region {
  isComposing = false;

  constructor(root, page, outbox) {
    Object.assign(this, { root, page, outbox, name: root.dataset.region });
    this.cellEvent = attachGrid(root, (event) => this.send(event));
    attachTracing(root, (event) => this.send(event));
    attachImages(root, (event) => this.send(event));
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
      if (key !== "Enter" || keyCode === 229) return;
      const submitted = target.closest("[data-enter]")?.dataset.enter;
      if (submitted) this.send(JSON.parse(submitted));
      if (!isMarked(target)) return;
      const blanks = [...root.querySelectorAll(".blank input")];
      const next = blanks.includes(target) && target.value && blanks[blanks.indexOf(target) + 1];
      // Leaving a blank marks it.
      next ? next.focus() : enter();
    });
    // A field stays the active element while the learner turns to another window, such as a calculator.
    root.addEventListener("focusout", ({ target }) => target !== document.activeElement && isMarked(target) && afterClick(enter));
  }

  send(event, file) {
    this.outbox.send(event, this, file);
  }

  // A page that came as HTML can be typed in before its scripts arrive.
  sendEarlyInput() {
    for (const field of this.root.querySelectorAll("input, select, textarea[data-input]")) if (wasChanged(field)) this.onInput(field);
  }

  onFiles(field) {
    const files = [...field.files].map((file) => {
      const [key, { name, size }] = [`${++uploads}`, file];
      for (let offset = 0; offset < size && size <= Number(field.dataset.largest); offset += FILE_PART) {
        this.send({ do: "file_part", key, size, offset }, file.slice(offset, offset + FILE_PART));
      }
      return { key, name, size };
    });
    this.send({ do: "uploaded", files, purpose: field.dataset.purpose });
    field.value = "";
  }

  onInput(field) {
    if (field.files?.length) return this.onFiles(field);
    const event = this.cellEvent(field) ?? (field.dataset.input && JSON.parse(field.dataset.input));
    const text = field.type === "checkbox" ? (field.checked ? "True" : "False") : field.value;
    if (event) this.send({ ...event, text, typed: ["text", "textarea", "range"].includes(field.type) && stay });
  }

  onClick(event) {
    if (event.target.closest("[data-print]")) return print();
    const source = event.target.closest("[data-send], [data-copy]");
    const opensElsewhere = source?.href && (event.ctrlKey || event.metaKey || event.shiftKey);
    // Until Python has started, another page comes sooner as HTML.
    if (!source || opensElsewhere || (source.href && this.outbox.isUntouched)) return;
    event.preventDefault();
    source.closest("[popover]")?.hidePopover?.();
    const outline = [...(source.closest(".outline")?.querySelectorAll("button") ?? [])];
    this.root.querySelectorAll(".step")[outline.indexOf(source)]?.scrollIntoView();
    if (source.dataset.copy) copy(source);
    else this.send({ ...JSON.parse(source.dataset.send), ...textFrom(source.dataset.textFrom) });
  }

  // A long region that nobody can see need not hold up the frame that shows the score.
  get canWaitForPaint() {
    return this.root.dataset.waitsFor === "paint" && this.root.hasChildNodes() && this.root.getBoundingClientRect().top > innerHeight;
  }

  update(html) {
    // A change in its height would move a mask or a picture from under the pointer.
    if (press?.isDrag && this.root.dataset.waitsFor === "drag") return afterClick(() => this.update(html));
    // HTML written before the newest keystroke would undo it. A fresh answer is on its way.
    if ((this.outbox.isWaitingFor(this) && this.root.hasChildNodes()) || this.isComposing) return;
    const followed = this.root.querySelector("[data-follow]")?.dataset.follow;
    const wasEmpty = !this.root.hasChildNodes();
    const hadFocus = this.root.contains(document.activeElement);
    this.keepingCaret(() => {
      if (html !== this.html || this.root.querySelector("[data-sketched]")) {
        morph(this.root, Object.assign(document.createElement("template"), { innerHTML: html }).content);
      }
      syncFields(this.root);
    });
    this.html = html;
    const wanted = wasEmpty && this.root.querySelector("[data-focus]");
    if (wanted) wanted.querySelector(wanted.dataset.focus).focus();
    // A keyboard user whose button has gone would otherwise start again from the top of the page.
    if (hadFocus && document.activeElement === document.body) this.root.querySelector("button, a[href]")?.focus({ preventScroll: true });
    if (followed !== this.root.querySelector("[data-follow]")?.dataset.follow) follow(this.root);
  }

  // A change of page or shape can remove the focused field, or give its element to another.
  keepingCaret(change) {
    const field = document.activeElement;
    const [label, { value, selectionStart, selectionEnd }] = [labelOf(field), field];
    const { count } = field.dataset;
    const isHere = this.root.contains(field);
    change();
    // A count stays where it is when another class becomes positive and its label changes.
    if (!isHere || !label || (field.isConnected && field.dataset.count && field.dataset.count === count)) return;
    // Typing is to replace a cell that was selected, or sketched blank, even if other text has just arrived in it.
    const wasAllSelected = selectionEnd - selectionStart === value?.length;
    if (labelOf(document.activeElement) === label) return wasAllSelected && field.value !== value && field.select();
    const successor = [...this.root.querySelectorAll("input[type=text], textarea")].find((other) => labelOf(other) === label);
    if (successor) successor.focus();
    else if (document.activeElement === document.body) [...this.root.querySelectorAll("input[data-column]")].at(-1)?.focus();
    // Focus selects a whole cell, which the next keystroke would replace.
    if (successor && successor.value === value) successor.setSelectionRange(selectionStart, selectionEnd);
  }
}
