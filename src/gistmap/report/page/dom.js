// Building elements. A string child is always a text node, so users' text is never markup.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * `el("p.note", { onclick }, "text", child)`. The attributes may be left out.
 * @template {string} Selector
 * @param {Selector} selector
 * @param {...(Child | Attributes)} rest
 */
export function el(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return /** @type {ElementOf<Selector>} */ (dress(document.createElement(tag), classes, rest));
}

/** @param {string} selector @param {...(Child | Attributes)} rest */
export function svg(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, rest);
}

/** @template {Element} T @param {T} node @param {string[]} classes @param {unknown[]} rest */
function dress(node, classes, rest) {
  node.classList.add(...classes);
  for (const each of rest) {
    if (each?.constructor !== Object) node.append(...nodes(/** @type {Child} */ (each)));
    else for (const [name, value] of Object.entries(each)) setAttribute(node, name, value);
  }
  return node;
}

/** @param {Element} node @param {string} name @param {Attributes[string]} value */
function setAttribute(node, name, value) {
  if (typeof value === "function") node.addEventListener(name.slice(2), value);
  else if (value == null) return;
  else if (name.startsWith("aria-") || typeof value !== "boolean")
    node.setAttribute(name, String(value));
  else node.toggleAttribute(name, value);
}

/**
 * Lets an item be written as `condition && item`.
 * @template T
 * @param {T[]} items
 */
export const present = (items) =>
  /** @type {Exclude<T, false | 0 | "" | null | undefined>[]} */ (items.filter(Boolean));

/** @param {Child} child @returns {(Node | string)[]} */
export function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  return child ? [child instanceof Node ? child : String(child)] : [];
}

/** The `data-key` of the element that has the focus. It outlives a redrawing of that element. */
export const focusedKey = () => document.activeElement?.getAttribute("data-key") ?? "";

/** @param {string} key @returns {boolean} Whether such an element is there to take the focus. */
export function focusKey(key) {
  const twins = document.querySelectorAll(`[data-key="${CSS.escape(key)}"]`);
  return [...twins].some((twin) => {
    /** @type {HTMLElement} */ (twin).focus({ preventScroll: true });
    return document.activeElement === twin;
  });
}

/**
 * Replace a node's content, and keep the focus where it was.
 * @param {HTMLElement | SVGElement} node
 * @param {...Child} children
 */
export function fill(node, ...children) {
  const [hadFocus, key] = [node.contains(document.activeElement), focusedKey()];
  node.replaceChildren(...nodes(children));
  if (hadFocus && !focusKey(key)) node.focus({ preventScroll: true });
}
