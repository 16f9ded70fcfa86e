// Changes the page to match new HTML, keeping every node that can be kept: cards do not flicker,
// and typed text and focus stay. Nodes are matched by id, or else by kind and order.

export function morph(old, next) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.data !== next.data) old.data = next.data;
  } else if (!old.hasAttribute("data-keep")) {
    copyAttributes(old, next);
    morphChildren(old, next);
  }
}

function copyAttributes(old, next) {
  // Whether a <details> is open is the reader's choice.
  const ours = (name) => name !== "open";
  for (const name of old.getAttributeNames().filter(ours)) {
    if (!next.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) {
    if (ours(name) && old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}

function keyOf(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeName;
  // A form outlives a change of id, because htmx drops the presses queued on one that has gone.
  if (node.nodeName === "FORM") return node.getAttribute("action");
  const field = node.nodeName === "INPUT" ? node.name : "";
  return `${node.nodeName} ${node.getAttribute("id") ?? ""} ${field} ${node.dataset.said ?? ""}`;
}

function morphChildren(old, next) {
  const spare = new Map();
  for (const node of old.childNodes) {
    const key = keyOf(node);
    spare.set(key, [...(spare.get(key) ?? []), node]);
  }
  const pairs = [...next.childNodes].map((node) => [spare.get(keyOf(node))?.shift(), node]);
  // Removing first means that no kept node has to move, which would cost it its focus.
  for (const node of [...spare.values()].flat()) node.remove();
  let cursor = old.firstChild;
  for (const [kept, node] of pairs) {
    if (kept === cursor) cursor = cursor.nextSibling;
    else old.insertBefore(kept ?? node, cursor);
    if (kept) morph(kept, node);
  }
}
