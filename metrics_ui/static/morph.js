// Brings the page in line with new HTML in place, so that focus, caret and scrolling survive.

function syncAttributes(live, fresh) {
  for (const { name } of [...live.attributes]) {
    // Whether a disclosure is open is the reader's business.
    if (!fresh.hasAttribute(name) && name !== "open") live.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (live.getAttribute(name) !== value) live.setAttribute(name, value);
  }
}

export function morph(live, fresh) {
  const wanted = [...fresh.childNodes];
  wanted.forEach((node, index) => {
    const present = live.childNodes[index];
    if (!present) live.append(node);
    else if (present.nodeName !== node.nodeName) present.replaceWith(node);
    else if (present.isEqualNode(node)) return;
    else if (node.nodeType !== Node.ELEMENT_NODE) present.nodeValue = node.nodeValue;
    else {
      syncAttributes(present, node);
      morph(present, node);
    }
  });
  while (live.childNodes.length > wanted.length) live.lastChild.remove();
}

// What a field shows is not an attribute, so it has to be set apart from them.
export function syncFields(root) {
  for (const field of root.querySelectorAll("input:not([type=file]), select")) {
    if (field.type === "checkbox") field.checked = field.defaultChecked;
    else if (field.type !== "number" || field.value || field !== document.activeElement) {
      const value = field.tagName === "SELECT" ? field.querySelector("[selected]")?.value : field.defaultValue;
      if (value !== undefined && field.value !== value) field.value = value;
    }
  }
}
