// Mounts the chart that Altair wrote, and hands it Python's drawings. See charts/chart.py and charts/drawing.py.

import { attachPointer } from "./pointing.js";

const OPTIONS = { mode: "vega", renderer: "svg", actions: false, tooltip: false, hover: false, defaultStyle: false };
// In milliseconds. A chart out of view waits for a pause in the typing.
const OUT_OF_VIEW = 200;
// The room that a picture needs before its text grows: a width in pixels, and a part of its usual height.
const PROJECTED = { width: 320, height: 0.72 };
const ENLARGED = { width: 370, height: 0.82, zoom: 2 };
let loading;
let failures = 0;
// By name. A chart outlives its page, since making one takes longer than drawing in it.
const charts = new Map();

// Gives nothing if the network fails. A browser remembers a failed address, so the next try has another.
export function loadVega() {
  loading ??= import(failures ? `./vega.js?try=${failures}` : "./vega.js").catch(() => {
    [loading, failures] = [undefined, failures + 1];
  });
  return loading;
}

const sizeOf = (box) => `${box.clientWidth} ${box.clientHeight}`;

class Chart {
  element = document.createElement("div");
  watcher = new ResizeObserver(() => requestAnimationFrame(() => sizeOf(this.box) !== this.size && this.draw()));
  // The axes that keep their span during a drag, so that the picture does not slide from under the pointer.
  held = {};

  constructor() {
    this.pointer = attachPointer(this);
  }

  show(box, drawing, isChanged) {
    if (box === this.box && drawing === this.drawing && this.embedded) return;
    // A picture that came with the HTML stays only while it is still true.
    if (isChanged && this.element.parentNode !== box) box.replaceChildren();
    if (box !== this.box) {
      this.watcher.disconnect();
      this.watcher.observe(box);
      this.held = {};
    }
    Object.assign(this, { box, drawing, picture: drawing && JSON.parse(drawing) });
    // Its room is set aside at once, so that nothing moves when Vega has drawn.
    box.style.setProperty("--height", drawing ? `${this.picture.height * this.picture.zoom}px` : "0px");
    clearTimeout(this.timer);
    if (!drawing) {
      this.pointer.hide();
      if (box.closest(".enlarged")) enlarge(null);
      return box.replaceChildren();
    }
    const { top, bottom } = box.getBoundingClientRect();
    if (this.element.parentNode !== box || (top < innerHeight && bottom > 0)) this.draw();
    else this.timer = setTimeout(() => this.draw(), OUT_OF_VIEW);
  }

  async draw() {
    const vega = await loadVega();
    const { box, picture } = this;
    const [width, height] = [box.clientWidth, box.clientHeight];
    this.size = sizeOf(box);
    if (!vega || !picture || !width) return;
    const room = box.closest(".enlarged") ? ENLARGED : PROJECTED;
    const zoom = Math.max(1, Math.min(room.zoom ?? picture.zoom, width / room.width, height / (room.height * picture.height)));
    this.embedded ??= vega.embed(this.element, vega.specification, OPTIONS);
    this.view = (await this.embedded).view;
    this.shown = { ...picture, ...this.held, zoom, height: height / zoom };
    await this.view.signal("picture", this.shown).width(width).runAsync();
    if (picture === this.picture && this.element.parentNode !== box) box.replaceChildren(this.element);
    this.pointer.refresh();
  }
}

// `send` takes the events of clicks and drags.
export function showCharts(root, drawings, isChanged, send) {
  if (!root.querySelector(".enlarged")) enlarge(null);
  for (const box of root.querySelectorAll("[data-chart]")) {
    const name = box.dataset.chart;
    if (!charts.has(name)) charts.set(name, new Chart());
    Object.assign(charts.get(name), { send }).show(box, drawings(name), isChanged);
  }
}

// One figure fills the window, or none does.
function enlarge(figure) {
  const { classList } = document.documentElement;
  if (!figure && !classList.contains("enlarging")) return;
  const before = document.querySelector(".figure.chosen");
  for (const element of document.querySelectorAll(".enlarged, .figure.chosen")) element.classList.remove("enlarged", "chosen");
  classList.toggle("enlarging", Boolean(figure));
  figure?.classList.add("chosen");
  figure?.closest(".pictures").classList.add("enlarged");
  (figure ?? before)?.querySelector(figure ? "[data-shrink]" : "[data-enlarge]")?.focus({ preventScroll: true });
}

addEventListener("click", ({ target }) => {
  if (target.closest("[data-enlarge]")) enlarge(target.closest(".figure"));
  if (target.closest("[data-shrink]")) enlarge(null);
});

// Escape closes an open trace first, and then this, before anything that lies under it.
addEventListener(
  "keydown",
  (event) => {
    if (event.key !== "Escape" || !document.querySelector(".enlarged") || document.querySelector(".trace")) return;
    event.preventDefault();
    enlarge(null);
  },
  true,
);

// The keyboard does not wander to the controls that an enlarged figure covers.
addEventListener("focusin", ({ target }) => {
  if (!document.documentElement.classList.contains("enlarging") || target.closest(".enlarged, .trace, .remote")) return;
  document.querySelector(".figure.chosen [data-shrink]")?.focus();
});
