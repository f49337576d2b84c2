// Painting a mask, and moving a box by the arrow keys. Python edits the table; see table/mask_edits.py and table/box_edits.py.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
// In pixels. A fast pointer is followed along its path, so that it skips no cell.
const STRIDE = 6;

// Events with the same `typed` are one step to undo: a stroke, or the keys pressed during one stay on a box.
let step = Date.now();
addEventListener("focusin", () => step++, true);

const pixelOf = (element) => element?.closest("[data-mask] button:enabled");
const placeOf = (pixel) => [pixel.closest("tr").sectionRowIndex, pixel.parentElement.cellIndex - 1];

export function attachImages(root, send) {
  let stroke;

  // `over` is the class of the pixel where the stroke began.
  function begin(pixel, brush = root.querySelector("[name=brush]:checked").value) {
    const mask = pixel.closest("[data-mask]");
    const event = { ...JSON.parse(mask.dataset.mask), brush, over: pixel.textContent, typed: `stroke ${++step}` };
    stroke = { mask, event, seen: new Set() };
  }

  function paint(pixels) {
    const fresh = [...new Set(pixels)].filter((pixel) => stroke.mask.contains(pixel) && !stroke.seen.has(pixel));
    for (const pixel of fresh) {
      stroke.seen.add(pixel);
      pixel.dataset.sketched = "";
    }
    if (fresh.length) send({ ...stroke.event, cells: fresh.map(placeOf) });
  }

  root.addEventListener("pointerdown", (event) => {
    const pixel = pixelOf(event.target);
    if (!pixel || event.button || !event.isPrimary) return;
    begin(pixel);
    stroke.last = [event.clientX, event.clientY];
    stroke.mask.setPointerCapture(event.pointerId);
    paint([pixel]);
  });
  root.addEventListener("pointermove", ({ clientX, clientY, isPrimary }) => {
    if (!stroke?.last || !isPrimary) return;
    const [x, y] = stroke.last;
    const count = Math.ceil(Math.hypot(clientX - x, clientY - y) / STRIDE);
    const parts = Array.from({ length: count }, (_, n) => (n + 1) / count);
    paint(parts.map((part) => pixelOf(document.elementFromPoint(x + (clientX - x) * part, y + (clientY - y) * part))));
    stroke.last = [clientX, clientY];
  });
  for (const name of ["pointerup", "pointercancel"]) root.addEventListener(name, () => (stroke = undefined));

  // Space, Enter and a screen reader click without a pointer.
  root.addEventListener("click", ({ target, detail }) => {
    if (detail || !pixelOf(target)) return;
    begin(target);
    paint([target]);
    stroke = undefined;
  });

  root.addEventListener("keydown", (event) => {
    const { target, key, shiftKey } = event;
    const arrow = ARROWS[key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (arrow && target.dataset.arrows) send({ ...JSON.parse(target.dataset.arrows), arrow, shift: shiftKey, typed: `keys ${step}` });
    else if (!pixelOf(target)) return;
    else if (arrow) {
      const [row, column] = placeOf(target);
      const next = target.closest("tbody").rows[row + arrow[1]]?.cells[column + 1 + arrow[0]]?.querySelector("button");
      next?.focus();
      if (next && shiftKey) {
        if (!stroke) begin(target);
        paint([target, next]);
      }
    } else if (/^\d$/.test(key)) {
      send({ ...JSON.parse(target.closest("[data-mask]").dataset.mask), brush: key, cells: [placeOf(target)] });
    } else return;
    event.preventDefault();
  });
  root.addEventListener("keyup", ({ key }) => {
    if (key === "Shift" && !stroke?.last) stroke = undefined;
  });

  // A browser sends a paste to the text selection, which need not be where the focus is.
  root.addEventListener("focusin", ({ target }) => pixelOf(target) && getSelection().collapse(target));
  root.addEventListener("paste", (event) => {
    const mask = document.activeElement.closest("[data-mask]");
    if (!mask) return;
    event.preventDefault();
    send({ ...JSON.parse(mask.dataset.mask), do: "paste", row: 0, text: event.clipboardData.getData("text/plain") });
  });
}
