// Mounts the chart that Altair wrote, and hands it Python's drawings. See charts/chart.py and charts/drawing.py.

const OPTIONS = { mode: "vega", renderer: "svg", actions: false, tooltip: false, hover: false, defaultStyle: false };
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

class Chart {
  element = document.createElement("div");
  watcher = new ResizeObserver(() => requestAnimationFrame(() => this.box.clientWidth !== this.width && this.draw()));

  show(box, drawing, isChanged) {
    if (box === this.box && drawing === this.drawing && this.embedded) return;
    // A picture that came with the HTML stays only while it is still true.
    if (isChanged && this.element.parentNode !== box) box.replaceChildren();
    if (box !== this.box) {
      this.watcher.disconnect();
      this.watcher.observe(box);
    }
    Object.assign(this, { box, drawing, picture: drawing && JSON.parse(drawing) });
    // Its room is set aside at once, so that nothing moves when Vega has drawn.
    box.style.height = drawing ? `${this.picture.height * this.picture.zoom}px` : "";
    if (drawing) this.draw();
    else box.replaceChildren();
  }

  async draw() {
    const vega = await loadVega();
    const { box, picture } = this;
    this.width = box.clientWidth;
    if (!vega || !picture || !this.width) return;
    this.embedded ??= vega.embed(this.element, vega.specification, OPTIONS);
    const { view } = await this.embedded;
    await view.signal("picture", picture).width(this.width).runAsync();
    if (picture === this.picture && this.element.parentNode !== box) box.replaceChildren(this.element);
  }
}

export function showCharts(root, drawings, isChanged) {
  for (const box of root.querySelectorAll("[data-chart]")) {
    const name = box.dataset.chart;
    if (!charts.has(name)) charts.set(name, new Chart());
    charts.get(name).show(box, drawings(name), isChanged);
  }
}
