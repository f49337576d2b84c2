// Keyboard movement and pasting in the grid. Cells go to Python as raw text.

const isCell = (element) => element.matches("input[data-column]");

const isCount = (element) => element.matches("input[data-count]");

// Sentences lie one under another, and are edited as running text.
const isSentence = (element) => element.matches(".sentences input");

// A long sentence is read from a wrapped copy, so a click on a word of that puts the caret there.
function editAtPointer(event) {
  const field = event.target.previousElementSibling;
  const { clientX: x, clientY: y } = event;
  const offset = document.caretPositionFromPoint?.(x, y)?.offset ?? document.caretRangeFromPoint(x, y).startOffset;
  field.setSelectionRange(offset, offset);
  field.focus();
}

// A grid of several lists has their headings among its rows.
const rowsOf = (grid) => [...grid.querySelector("tbody").querySelectorAll("tr:not(.heading)")];

// A cell to show and focus once Python has brought its row on screen.
let wanted = null;

export function focusWanted() {
  const grid = wanted && document.querySelector("[data-grid]:not([data-sketched])");
  const cell = grid && rowsOf(grid)[wanted.row - grid.dataset.first]?.querySelector(wanted.selector);
  if (wanted && (cell || Date.now() > wanted.until)) wanted = null;
  cell?.focus({ preventScroll: true });
  cell?.scrollIntoView({ block: "center" });
}

function want(row, column) {
  wanted = { row, selector: column === undefined ? "input" : `[data-place="${column}"]`, until: Date.now() + 10_000 };
}

let lastName = null;

// Arrows and Enter in a confusion matrix. Enter reads on as text does, and the last cell leads to the first.
function onCountKey(event) {
  const { target: cell, key } = event;
  const cells = [...cell.closest("tbody").querySelectorAll("input[data-count]")];
  const across = cell.closest("tr").querySelectorAll("input[data-count]").length;
  const isAllSelected = cell.selectionEnd - cell.selectionStart === cell.value.length;
  const step = {
    Enter: event.shiftKey ? -1 : 1,
    // Tab passes over the next row's name, unless this row's was just visited.
    Tab: !cell.closest("tr").contains(lastName) && cell !== cells.at(-1) && 1,
    ArrowDown: across,
    ArrowUp: -across,
    ArrowLeft: (isAllSelected || cell.selectionEnd === 0) && -1,
    ArrowRight: (isAllSelected || cell.selectionStart === cell.value.length) && 1,
  }[key];
  if (!step || event.ctrlKey || event.metaKey || event.altKey || (event.shiftKey && key !== "Enter")) return;
  const index = cells.indexOf(cell) + step;
  cells[key === "Enter" ? (index + cells.length) % cells.length : index]?.focus();
  event.preventDefault();
}

export function attachGrid(root, send) {
  const grid = () => root.querySelector("[data-grid]");
  const rows = () => rowsOf(grid());
  const figure = (name) => Number(grid().dataset[name]);
  const placeOf = (element) => ({
    row: figure("first") + rows().indexOf(element.closest("tr")),
    column: Number(element.dataset.place ?? 0),
  });

  function focusCell(row, column) {
    const cell = rows()[row - figure("first")]?.querySelector(`[data-place="${column}"]`);
    cell?.focus();
    cell?.select();
  }

  const placeBeside = (cell, step) => cell.closest("tr").cells[cell.closest("td").cellIndex + step].firstElementChild?.dataset.place;

  // Rows come and go here at once, without waiting for Python, so the next keystroke lands in the right cell.
  function renumber() {
    grid().dataset.sketched = "";
    for (const [index, line] of rows().entries()) {
      const number = figure("first") + index + 1;
      line.cells[0].firstChild.textContent = number;
      for (const cell of line.querySelectorAll("input[data-column]")) {
        const label = grid().dataset.cellLabel.replace("{row}", number);
        cell.setAttribute(
          "aria-label",
          label.replace("{column}", () => cell.dataset.column),
        );
      }
    }
  }

  function sketchRow(row) {
    const [body, line] = [rows()[0].parentElement, rows().at(-1).cloneNode(true)];
    for (const cell of line.querySelectorAll("input")) {
      cell.value = "";
      cell.removeAttribute("aria-invalid");
    }
    for (const copy of line.querySelectorAll(".wrapped, .tagged")) copy.remove();
    if (row === figure("first") + rows().length) body.append(line);
    else {
      row === figure("first") - 1 ? body.prepend(line) : body.replaceChildren(line);
      grid().dataset.first = row;
    }
    renumber();
    return line;
  }

  function moveTo(row, column) {
    if (row < 0 || row >= figure("height")) return;
    if (!rows()[row - figure("first")]) sketchRow(row);
    if ("sketched" in grid().dataset) send({ do: "page", row });
    focusCell(row, column);
  }

  function addRow() {
    const row = figure("height");
    send({ do: "add_row" });
    grid().dataset.height = row + 1;
    sketchRow(row).querySelector("input").focus();
  }

  function removeRow(element) {
    const { row, column } = placeOf(element);
    send({ do: "remove_row", row });
    if (figure("height") === 1) return;
    if (rows().length === 1) sketchRow(row - 1);
    element.closest("tr").remove();
    grid().dataset.height = figure("height") - 1;
    renumber();
    if (isCell(element)) moveTo(Math.min(row, figure("height") - 1), column);
  }

  function moveAmongSentences(cell, step, mayAddRow) {
    const { row } = placeOf(cell);
    const fields = [...cell.closest("tr").querySelectorAll("input")];
    const next = fields[fields.indexOf(cell) + step];
    if (next) focusCell(row, next.dataset.place);
    else if (mayAddRow && row + step === figure("height")) addRow();
    else moveTo(row + step, fields.at(step > 0 ? 0 : -1).dataset.place);
  }

  function onKey(event) {
    const cell = event.target;
    const { row, column } = placeOf(cell);
    const isCommand = event.ctrlKey || event.metaKey;
    const isAllSelected = cell.selectionEnd - cell.selectionStart === cell.value.length;
    const { key } = event;
    if (event.altKey && (key === "Delete" || key === "Backspace") && event.shiftKey) removeRow(cell);
    else if (event.altKey && key === "Enter") send({ do: "trace_row", row });
    else if (isCommand || event.altKey) return;
    else if (key === "Escape") root.querySelector("[data-add-row], .tools button:enabled").focus();
    else if (isSentence(cell)) {
      const step = { Enter: event.shiftKey ? -1 : 1, ArrowUp: -1, ArrowDown: 1 }[key];
      if (!step) return;
      moveAmongSentences(cell, step, key === "Enter");
    } else if (key === "Enter" && event.shiftKey) moveTo(row - 1, column);
    else if (key === "Enter" && row + 1 < figure("height")) moveTo(row + 1, column);
    else if (key === "Enter") root.querySelector("[data-add-row]") && addRow();
    else if (event.shiftKey) return;
    else if (key === "ArrowUp") moveTo(row - 1, column);
    else if (key === "ArrowDown") moveTo(row + 1, column);
    else if (key === "ArrowLeft" && (isAllSelected || cell.selectionEnd === 0)) focusCell(row, placeBeside(cell, -1));
    else if (key === "ArrowRight" && (isAllSelected || cell.selectionStart === cell.value.length)) focusCell(row, placeBeside(cell, 1));
    else return;
    event.preventDefault();
  }

  function goToRow(field) {
    if (!field.checkValidity() || !field.value) return field.reportValidity();
    want(field.valueAsNumber - 1);
    send({ do: "page", row: field.valueAsNumber - 1 });
    field.value = "";
  }

  root.addEventListener("keydown", (event) => {
    const { target } = event;
    const key = event.key?.toLowerCase();
    // Safari reports the Enter that confirms pinyin only by its keyCode.
    if (event.isComposing || event.keyCode === 229 || !target.closest("[data-grid]")) return;
    if ((event.ctrlKey || event.metaKey) && (key === "z" || key === "y")) {
      event.preventDefault();
      send({ do: key === "y" || event.shiftKey ? "redo" : "undo" });
    } else if (isCell(target)) onKey(event);
    else if (isCount(target)) onCountKey(event);
    else if (key === "enter" && "goTo" in target.dataset) goToRow(target);
  });
  root.addEventListener("focusin", ({ target }) => {
    if ((isCell(target) && !isSentence(target)) || target.matches(".counts input")) target.select();
    if (!isCount(target)) lastName = target;
    if (!isCell(target)) return;
    if (document.querySelector("[data-aims]")) send({ do: "aim", ...placeOf(target) });
  });
  root.addEventListener("click", (event) => {
    const { target } = event;
    if (target.matches(".sentences .wrapped")) editAtPointer(event);
    if (target.dataset.focuses) want(...target.dataset.focuses.split(",").map(Number));
    if (target.closest("[data-add-row]")) addRow();
    if (target.closest("[data-remove-row]")) removeRow(target);
    if (target.closest("[data-trace-row]")) send({ do: "trace_row", row: placeOf(target).row });
  });
  root.addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text/plain");
    const cell = event.target;
    const pattern = isSentence(cell) ? /\t|[\r\n].*\S|^\s*\{"/s : /[\t\r\n[]|,.*,/;
    const isBlock = isCount(cell) ? /\S[\s,;]+\S/.test(text) : isCell(cell) && (pattern.test(text) || text.length > cell.maxLength);
    if (!isBlock) return;
    event.preventDefault();
    const [row, column] = isCount(cell) ? cell.dataset.count.split(",").map(Number) : Object.values(placeOf(cell));
    send({ do: "paste", row, column, text: text.slice(0, figure("longestPaste") + 1) });
  });

  return (field) => (isCell(field) ? { do: "set", ...placeOf(field) } : null);
}
