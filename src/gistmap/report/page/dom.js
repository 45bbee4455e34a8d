// Building elements. A string child is always a text node, so users' text is never markup.

const byId = (id) => document.getElementById(id);

/** `el("p.note", { onclick }, "text", child)`. The attributes may be left out. */
function el(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return dress(document.createElement(tag), classes, rest);
}

function svg(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, rest);
}

function dress(node, classes, rest) {
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  if (classes.length) node.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-")) node.setAttribute(name, value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...present(rest));
  return node;
}

/** Lets a child be written as `condition && el(...)`. */
const present = (children) => children.flat(Infinity).filter(Boolean);

/** Replace a node's content. Keyboard focus returns to the element with the same `data-key`. */
function fill(node, ...children) {
  const focused = node.contains(document.activeElement) && document.activeElement !== node;
  const key = document.activeElement?.dataset.key;
  node.replaceChildren(...present(children));
  if (!focused) return;
  const twin = key && node.querySelector(`[data-key="${CSS.escape(key)}"]:enabled`);
  (twin || node).focus({ preventScroll: true });
}

/** Users' text keeps its own direction, and its language picks the right Han glyphs. */
const inTheirScript = () => ({ dir: "auto", lang: report.language.split("+")[0] });
const theirs = (text) => el("bdi", inTheirScript(), text);

const button = (selector, key, onclick, ...rest) =>
  dress(el(`button${selector}`, { type: "button", "data-key": key, onclick }), [], rest);

/** One of a few choices, as `[value, label]` pairs. */
function switcher(name, choices, chosen, choose) {
  const choice = ([value, label]) =>
    button(
      "",
      `${name}-${value}`,
      () => choose(value),
      { "aria-pressed": value === chosen },
      label,
    );
  return el("div.switcher", { role: "group", "aria-label": name }, choices.map(choice));
}

const ICONS = {
  close: "M5 5l10 10M15 5L5 15",
  back: "M12 4l-6 6 6 6",
  next: "M8 4l6 6-6 6",
  plus: "M10 4v12M4 10h12",
  minus: "M4 10h12",
  fit: "M3.5 7.5v-4h4M12.5 3.5h4v4M16.5 12.5v4h-4M7.5 16.5h-4v-4",
  lasso:
    "M6 12.5C1 10.5 2 4 10.5 3.5s9.5 9.5-1 9.8M8 12a1.6 1.6 0 1 0 .1 0M7.5 15.2c0 1.5-1 2.3-2.5 2.5",
  search: "M9 3.5a5.5 5.5 0 1 0 .01 0M13 13l4 4",
  theme: "M16.5 11.8A7 7 0 0 1 8.2 3.5a7 7 0 1 0 8.3 8.3",
  download: "M10 3v10M6 9.5l4 4 4-4M4 17h12",
  rising: "M5 15L15 5M7 5h8v8",
  falling: "M5 5l10 10M7 15h8V7",
  new: "M10 3v14M4 6.5l12 7M16 6.5l-12 7",
  spike: "M2 15h5l3-11 3 11h5",
};

const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 20 20", "aria-hidden": true }, svg("path", { d: ICONS[name] }));

const iconButton = (name, label, onclick, more = {}) =>
  button(
    ".icon-button",
    label,
    onclick,
    { "aria-label": label, title: label, ...more },
    icon(name),
  );
