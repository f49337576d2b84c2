// Brings the page in line with new HTML in place, so that focus, caret and scrolling survive.

function syncAttributes(live, fresh) {
  // Names are read because `attributes` makes a node of each one.
  for (const name of live.getAttributeNames()) {
    // Whether a disclosure is open is the reader's business.
    if (!fresh.hasAttribute(name) && name !== "open") live.removeAttribute(name);
  }
  for (const name of fresh.getAttributeNames()) {
    const value = fresh.getAttribute(name);
    if (live.getAttribute(name) !== value) live.setAttribute(name, value);
  }
}

export function morph(live, fresh) {
  let [present, node] = [live.firstChild, fresh.firstChild];
  while (present || node) {
    const following = [present?.nextSibling, node?.nextSibling];
    if (!present) live.append(node);
    else if (!node) present.remove();
    else if (present.nodeName !== node.nodeName) present.replaceWith(node);
    else if (!present.isEqualNode(node)) update(present, node);
    [present, node] = following;
  }
}

function update(present, node) {
  if (node.nodeType === Node.ELEMENT_NODE) {
    syncAttributes(present, node);
    morph(present, node);
  } else present.nodeValue = node.nodeValue;
}

// What a field shows is not an attribute, so it has to be set apart from them.
export function syncFields(root) {
  for (const field of root.querySelectorAll("input:not([type=file]), select, textarea[data-input]")) {
    if (field.type === "checkbox") field.checked = field.defaultChecked;
    else if (field.type !== "number" || field.value || field !== document.activeElement) {
      const value = field.tagName === "SELECT" ? field.querySelector("[selected]")?.value : field.defaultValue;
      if (value !== undefined && field.value !== value) field.value = value;
    }
  }
}
