// Describes elements, and brings the page into line with a description. Text is only ever set as text.

const SVG_TAGS = new Set(["svg", "g", "path", "image", "circle", "text", "polyline"]);
const LIVE = new Set(["value", "checked"]);
const described = new WeakMap();

/** h("button.primary", { onclick }, "Save"). A child may be text, a description, an element or a list. */
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  const names = [...classes, props?.class].filter(Boolean).join(" ");
  return { tag, props: { ...props, class: names || null }, children };
}

/** Keeps the elements that are there already, so that focus and half-typed text survive. */
export function patch(parent, ...wanted) {
  const children = wanted.flat(Infinity).filter((child) => child || child === 0);
  const old = Map.groupBy(parent.childNodes, (node) => described.get(node)?.identity);
  const nodes = children.map((child) => {
    if (child instanceof Node) return child;
    const identity = child.tag ? `${child.tag} ${child.props.key ?? ""}` : "text";
    return update(old.get(identity)?.shift() ?? create(child), child, identity);
  });
  const kept = new Set(nodes);
  for (const node of [...parent.childNodes]) if (!kept.has(node)) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** An element of its own, which `patch` leaves alone wherever it is placed. */
export function element(description) {
  const node = update(create(description), description);
  described.delete(node);
  return node;
}

function create({ tag }) {
  if (!tag) return document.createTextNode("");
  return SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
}

function update(node, description, identity) {
  const before = described.get(node)?.props ?? {};
  described.set(node, { identity, props: description.props });
  if (!description.tag) {
    if (node.data !== String(description)) node.data = description;
    return node;
  }
  // Children go first, since a select can only take a value that one of its options has.
  patch(node, description.children);
  for (const name of Object.keys({ ...before, ...description.props })) {
    const value = description.props[name];
    const isTyped = name === "value" && node.tagName !== "SELECT";
    if (name === "key" || (value === before[name] && (isTyped || !LIVE.has(name)))) continue;
    if (name.startsWith("on") || LIVE.has(name)) node[name] = value ?? (isTyped ? "" : null);
    else if (name === "style") node.style.cssText = value ?? "";
    else if (value === false || value == null) node.removeAttribute(name);
    else node.setAttribute(name, value === true ? "" : value);
    if (isTyped) node.removeAttribute("aria-invalid");
  }
  return node;
}
