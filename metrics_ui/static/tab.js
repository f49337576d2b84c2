// What belongs to the browser tab as a whole: progress, downloads, the theme and shortcut keys.

import { entries } from "./storage.js";

const THEME = "worked-metrics.theme";
const MISTAKES = "worked-metrics.mistakes.1";
const PNG_SCALE = 3;
const { classList, dataset } = document.documentElement;
let solvedHere = [];
let lastProgress;
let mistakesHere = {};
let title;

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

export const solved = () => progress("worked-metrics.solved.1", solvedHere);
export const opened = () => progress("worked-metrics.opened.1", entries().practice?.opened);
export const mistakes = () => progress(MISTAKES);

// The list of mistakes also shrinks, so a tab applies each of its changes only once.
function changeMistakes(changes) {
  const fresh = Object.entries(changes).filter(([id, isListed]) => mistakesHere[id] !== isListed);
  mistakesHere = changes;
  if (!fresh.length) return;
  const listed = new Set(mistakes());
  for (const [id, isListed] of fresh) listed[isListed ? "add" : "delete"](id);
  try {
    localStorage.setItem(MISTAKES, JSON.stringify([...listed]));
  } catch {
    // Without storage the list lasts as long as the session.
  }
}

async function rasterised(svg) {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: image.width * PNG_SCALE, height: image.height * PNG_SCALE });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

// Python sends a PNG as the SVG to draw it from.
export async function download({ name, text, base64 }) {
  const content = base64 ? Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)) : text;
  const file = name.endsWith(".png") ? await rasterised(text) : new Blob([content], { type: "application/octet-stream" });
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function restoreTitle() {
  if (title && document.title !== title) document.title = title;
}

export function updateTab(tab) {
  solvedHere = tab.solved;
  changeMistakes(tab.mistakes ?? {});
  const newest = `${solvedHere.at(-1)} ${entries().practice?.opened?.at(-1)}`;
  if (newest !== lastProgress) {
    lastProgress = newest;
    solved();
    opened();
  }
  if (document.documentElement.lang !== tab.lang) document.documentElement.lang = tab.lang;
  title = tab.title;
  restoreTitle();
  // A class, because html:has() would restyle the whole page at every edit.
  classList.toggle("projecting", tab.projecting);
}

// "starting", "offline", "failed" or "". The words for each are in templates/bar.html.
export function showConnection(state) {
  if (dataset.connection === state) return;
  dataset.connection = state;
  dispatchEvent(new Event("connectionchange"));
}

// A choice that matches the system's is forgotten, so that the page follows the system again.
function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const theme = (dataset.theme || system) === "dark" ? "light" : "dark";
  dataset.theme = theme === system ? "" : theme;
  localStorage.setItem(THEME, dataset.theme);
}

try {
  dataset.theme = localStorage.getItem(THEME) ?? "";
} catch {
  // Without storage the page follows the system.
}

addEventListener("click", (event) => {
  if (event.target.closest("[data-theme-switch]")) switchTheme();
  // Browsers that have no popovers open and close the menu by this class.
  if (!document.body.showPopover && !event.target.closest("[popover] summary")) {
    classList.toggle("menu-open", Boolean(event.target.closest("[popovertarget]")) && !classList.contains("menu-open"));
  }
});

// A button with data-keys is pressed by those keys. The last on the page wins, so a panel closes before a mode ends.
addEventListener("keydown", (event) => {
  const key = event.key === " " ? "Space" : event.key;
  const isForField = event.target.closest?.(key === "Space" ? "input, select, textarea, summary, button" : "input, select, textarea");
  // A key with the code 229 is for an input method, as when Escape cancels pinyin.
  if (event.defaultPrevented || event.keyCode === 229 || event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "Escape" && classList.contains("menu-open")) return classList.remove("menu-open");
  if (isForField && !key?.startsWith("Page") && key !== "Escape") return;
  const button = [...document.querySelectorAll(`[data-keys~="${CSS.escape(key)}"]`)].at(-1);
  if (!button) return;
  event.preventDefault();
  button.click();
});
