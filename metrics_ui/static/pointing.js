// Hovering, clicking and dragging in a picture. Python lists the targets (`Target` in charts/marks.py) and acts on their events.

// In pixels: how near the pointer must come to a point or a line, and how far it must move to begin a drag.
const [REACH, TOUCH_REACH, SLACK] = [13, 22, 4];
const CURSORS = { x: "ew-resize", y: "ns-resize", xy: "crosshair" };
const tip = Object.assign(document.createElement("div"), { className: "chart-tip", hidden: true });
const ring = Object.assign(document.createElement("div"), { className: "chart-ring", hidden: true });
let active;

function placed(view, [x, y, x2, y2, text, send, drag]) {
  const [across, up] = [[x, x2 ?? x].map(view.scale("x")), [y, y2 ?? y].map(view.scale("y"))];
  const box = { left: Math.min(...across), right: Math.max(...across), top: Math.min(...up), bottom: Math.max(...up) };
  return { ...box, text, send, drag, kind: x2 === null ? "point" : x === x2 ? "line" : "area" };
}

// The nearest point within reach, or else line, or else the last area under the pointer.
function targetAt(chart, [x, y], reach) {
  const targets = (chart.shown?.targets ?? []).map((target) => placed(chart.view, target)).reverse();
  const distance = ({ left, right, top, bottom }) => Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
  for (const kind of ["point", "line", "area"]) {
    const near = targets.filter((target) => target.kind === kind && distance(target) <= (kind === "area" ? 0 : reach * chart.shown.zoom));
    if (near.length) return near.sort((a, b) => distance(a) - distance(b))[0];
  }
}

const letsScroll = ({ kind, drag }) => kind === "area" && !drag.cursor;

function hide() {
  tip.hidden = ring.hidden = true;
  active = undefined;
}

function point(chart, target) {
  chart.element.style.cursor = target?.drag ? (target.drag.cursor ?? CURSORS[target.drag.axis]) : target?.send ? "pointer" : "";
  if (!target?.text) return hide();
  active = chart;
  if (!tip.isConnected) chart.box.closest(".app").append(ring, tip);
  const { left, top } = chart.element.getBoundingClientRect();
  const pad = target.kind === "point" ? 15 * chart.shown.zoom : 2;
  const [x, y] = [left + target.left - pad, top + target.top - pad];
  const [width, height] = [target.right - target.left + 2 * pad, target.bottom - target.top + 2 * pad];
  ring.style.cssText = `left:${x}px;top:${y}px;width:${width}px;height:${height}px;border-radius:${pad + 2}px`;
  Object.assign(tip, { textContent: target.text, hidden: false });
  ring.hidden = target.kind === "line";
  const centred = Math.min(Math.max(x + (width - tip.offsetWidth) / 2, 4), document.documentElement.clientWidth - tip.offsetWidth - 4);
  tip.style.cssText = `left:${centred}px;top:${y > tip.offsetHeight + 8 ? y - tip.offsetHeight - 6 : y + height + 6}px`;
}

addEventListener("scroll", () => active && hide(), { passive: true });
addEventListener("pointerdown", ({ target }) => active && !target.closest("[data-chart]") && hide(), true);

export function attachPointer(chart) {
  const { element } = chart;
  // Where the mouse rests, and the press in progress.
  let resting;
  let press;

  function inside({ clientX, clientY }) {
    const { left, top } = element.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  function onAxes(position) {
    return ["x", "y"].map((name, n) => {
      const { span } = chart.shown[name];
      return Math.min(Math.max(chart.view.scale(name).invert(position[n]), Math.min(...span)), Math.max(...span));
    });
  }

  // Every event of one drag has the same `typed`, which makes them one step to undo.
  function report({ target, id, origin }, position) {
    const [x, y] = onAxes(position);
    chart.send({ ...target.drag, x, y, start: origin, typed: id });
  }

  function release() {
    if (press?.isDrag) {
      chart.held = {};
      chart.draw();
    }
    press = undefined;
  }

  element.addEventListener("pointerdown", (event) => {
    if (event.button || !event.isPrimary) return;
    const start = inside(event);
    const target = targetAt(chart, start, event.pointerType === "touch" ? TOUCH_REACH : REACH);
    press = target && { target, start, origin: onAxes(start), id: `drag ${Date.now()}` };
    if (target?.drag) element.setPointerCapture(event.pointerId);
    point(chart, target);
  });
  // A finger on a handle drags it. Anywhere else it scrolls the page.
  element.addEventListener("touchstart", (event) => press?.target.drag && !letsScroll(press.target) && event.preventDefault(), {
    passive: false,
  });
  element.addEventListener("pointermove", (event) => {
    const position = inside(event);
    resting = event.pointerType === "touch" ? undefined : position;
    if (!press?.target.drag) return resting && point(chart, targetAt(chart, position, REACH));
    const moved = position.map((end, n) => Math.abs(end - press.start[n]));
    if (!press.isDrag && Math.hypot(...moved) < SLACK) return;
    if (!press.isDrag && event.pointerType === "touch" && letsScroll(press.target) && moved[1] > moved[0]) return;
    if (!press.isDrag) chart.held = Object.fromEntries([...press.target.drag.axis].map((name) => [name, chart.shown[name]]));
    press.isDrag = true;
    hide();
    report(press, position);
  });
  element.addEventListener("pointerup", (event) => {
    if (press && !press.isDrag) {
      if (press.target.send) chart.send(press.target.send);
      else if (press.target.drag && press.target.kind === "area") report(press, inside(event));
    }
    release();
  });
  element.addEventListener("pointercancel", release);
  element.addEventListener("pointerleave", ({ pointerType }) => {
    resting = undefined;
    if (pointerType !== "touch") hide();
  });

  return {
    hide: () => active === chart && hide(),
    // A new drawing may have moved what the mouse rests on.
    refresh: () => resting && !press && point(chart, targetAt(chart, resting, REACH)),
  };
}
