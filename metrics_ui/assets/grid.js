// Keyboard movement and pasting in the grid. Cells go to Python as raw text.

const isCell = (element) => element.matches("input[data-column]");

export function attachGrid(root, send) {
  const grid = () => root.querySelector("[data-grid]");
  const rows = () => grid().querySelector("tbody").rows;
  const figure = (name) => Number(grid().dataset[name]);
  const placeOf = (element) => ({
    row: figure("first") + element.closest("tr").sectionRowIndex,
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
    for (const line of rows()) {
      const number = figure("first") + line.sectionRowIndex + 1;
      line.cells[0].firstChild.textContent = number;
      for (const cell of line.querySelectorAll("input")) {
        cell.ariaLabel = grid().dataset.cellLabel.replace("{row}", number).replace("{column}", () => cell.dataset.column);
      }
    }
  }

  function sketchRow(row) {
    const [body, line] = [rows()[0].parentElement, rows()[0].cloneNode(true)];
    for (const cell of line.querySelectorAll("input")) [cell.value, cell.ariaInvalid] = ["", null];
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

  function onKey(event) {
    const cell = event.target;
    const { row, column } = placeOf(cell);
    const isCommand = event.ctrlKey || event.metaKey;
    const isAllSelected = cell.selectionEnd - cell.selectionStart === cell.value.length;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (isCommand && (key === "z" || key === "y")) send({ do: key === "y" || event.shiftKey ? "redo" : "undo" });
    else if (event.altKey && (key === "Delete" || key === "Backspace") && event.shiftKey) removeRow(cell);
    else if (event.altKey && key === "Enter") send({ do: "trace_row", row });
    else if (isCommand || event.altKey) return;
    else if (key === "Escape") root.querySelector("[data-add-row]").focus();
    else if (key === "Enter" && event.shiftKey) moveTo(row - 1, column);
    else if (key === "Enter") row + 1 < figure("height") ? moveTo(row + 1, column) : addRow();
    else if (event.shiftKey) return;
    else if (key === "ArrowUp") moveTo(row - 1, column);
    else if (key === "ArrowDown") moveTo(row + 1, column);
    else if (key === "ArrowLeft" && (isAllSelected || cell.selectionEnd === 0)) focusCell(row, placeBeside(cell, -1));
    else if (key === "ArrowRight" && (isAllSelected || cell.selectionStart === cell.value.length)) focusCell(row, placeBeside(cell, 1));
    else return;
    event.preventDefault();
  }

  root.addEventListener("keydown", (event) => isCell(event.target) && !event.isComposing && onKey(event));
  root.addEventListener("focusin", ({ target }) => {
    if (!isCell(target)) return;
    target.select();
    if (document.querySelector("[data-aims]")) send({ do: "aim", ...placeOf(target) });
  });
  root.addEventListener("click", ({ target }) => {
    if (target.closest("[data-add-row]")) addRow();
    if (target.closest("[data-remove-row]")) removeRow(target);
    if (target.closest("[data-trace-row]")) send({ do: "trace_row", row: placeOf(target).row });
  });
  root.addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text/plain");
    if (!isCell(event.target) || !(/[\t\r\n[]|,.*,/.test(text) || text.length > event.target.maxLength)) return;
    event.preventDefault();
    send({ do: "paste", ...placeOf(event.target), text: text.slice(0, figure("longestPaste") + 1) });
  });

  return (field) => (isCell(field) ? { do: "set", ...placeOf(field) } : null);
}
