// Input in the lesson editor: a quoted number goes in at the caret, and a file can be dropped anywhere on the page.

const visited = new WeakSet();
addEventListener("focusin", ({ target }) => visited.add(target));

addEventListener("click", ({ target }) => {
  // The list stays in view however far down a part is read, and another part is to be read from its top.
  if (target.closest(".part-list button")) document.querySelector("[data-region=words]").scrollIntoView({ block: "nearest" });
});

addEventListener("click", ({ target }) => {
  const { insert, into } = target.closest("[data-insert]")?.dataset ?? {};
  const field = into && document.getElementById(into);
  if (!field) return;
  if (!visited.has(field)) field.setSelectionRange(field.value.length, field.value.length);
  field.focus();
  // Unlike setting the value, this counts as typing, so Ctrl+Z takes it back.
  document.execCommand("insertText", false, insert);
});

function onDrag(event) {
  const field = document.querySelector("[data-takes-drops]");
  if (!field || !event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  if (event.type !== "drop") return;
  field.files = event.dataTransfer.files;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

for (const name of ["dragover", "drop"]) addEventListener(name, onDrag);
