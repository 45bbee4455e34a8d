// Buttons, menus and dialogs.

import { el, fill, focusKey, focusedKey, nodes } from "./dom.js";
import { clamp } from "./format.js";
import { icon } from "./icons.js";

/**
 * @param {string} classes Such as ".quiet".
 * @param {string} key Finds the button again after it was redrawn.
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {...(Child | Attributes)} rest
 */
export const button = (classes, key, onclick, ...rest) =>
  /** @type {HTMLButtonElement} */ (
    el(`button${classes}`, { type: "button", "data-key": key, onclick }, ...rest)
  );

/**
 * @param {import("./icons.js").IconName} name
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {Attributes} [more]
 */
export const iconButton = (name, label, onclick, more = {}) =>
  button(".icon-button", label, onclick, { "aria-label": label, title: label }, more, icon(name));

/**
 * One of a few choices.
 * @template {string} Value
 * @param {string} name
 * @param {[Value, Child][]} choices
 * @param {string} chosen
 * @param {(value: Value) => unknown} choose
 */
export function switcher(name, choices, chosen, choose) {
  const buttons = choices.map(([value, label]) =>
    button(
      "",
      `${name}-${value}`,
      () => choose(value),
      { "aria-pressed": value === chosen },
      label,
    ),
  );
  return el("div.switcher", { role: "group", "aria-label": name }, buttons);
}

/** Nothing, if there is no content. @param {Child} title @param {...Child} content */
export const section = (title, ...content) =>
  nodes(content).length > 0 && el("section.block", el("h3", title), content);

/** @param {[Child, Child][]} facts Those without a value are left out. */
export const factList = (facts) =>
  facts.some(([, value]) => value) &&
  el(
    "dl.fact-list",
    facts.map(([name, value]) => value && [el("dt", name), el("dd", value)]),
  );

/**
 * Open a menu beneath the button that was pressed. Null draws a line.
 * @param {Event} event
 * @param {(Choice | null)[]} choices
 */
export function openMenu(event, choices) {
  const opener = /** @type {HTMLElement} */ (event.currentTarget);
  const menu = el("div.menu", { popover: "auto", role: "menu", onkeydown: moveAmongButtons });
  /** @param {Choice} choice */
  const item = ({ label, hint, act }) => {
    const choose = () => {
      menu.hidePopover();
      act();
    };
    return button("", label, choose, { role: "menuitem" }, label, hint && el("span.note", hint));
  };
  fill(
    menu,
    choices.map((choice) => (choice ? item(choice) : el("hr"))),
  );
  menu.addEventListener("toggle", () => menu.matches(":popover-open") || menu.remove());
  (opener.closest("dialog, header, main, aside") ?? document.body).append(menu);
  opener.focus();
  menu.showPopover();
  const { right, top, bottom } = opener.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = menu;
  menu.style.left = `${clamp(right - width, 8, innerWidth - width - 8)}px`;
  menu.style.top = `${Math.max(bottom + height + 12 > innerHeight ? top - height - 4 : bottom + 4, 8)}px`;
  menu.querySelector("button")?.focus();
}

/** The arrow keys move the focus among the listening element's buttons. @param {KeyboardEvent} event */
export function moveAmongButtons(event) {
  const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
  if (!step || event.altKey) return;
  event.preventDefault();
  const buttons = [.../** @type {Element} */ (event.currentTarget).querySelectorAll("button")];
  const at = buttons.findIndex((each) => each === document.activeElement);
  buttons.at((at + step) % buttons.length)?.focus();
}

/** @param {string} title @param {...Child} content */
export function openDialog(title, ...content) {
  const opener = focusedKey();
  const close = () => dialog.close();
  /** @type {HTMLDialogElement} */
  const dialog = el(
    "dialog",
    { "aria-label": title },
    el("div.heading", el("h2", { dir: "auto" }, title), iconButton("close", "Close", close)),
    content,
  );
  dialog.addEventListener("close", () => {
    dialog.remove();
    if (document.activeElement === document.body) focusKey(opener);
  });
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Whether a menu or a dialog has the keyboard. */
export const isOverlaid = () => Boolean(document.querySelector("dialog[open], :popover-open"));

/** @param {KeyboardEvent} event */
export const isTyping = (event) =>
  event.isComposing || /** @type {Element} */ (event.target).matches("input, select, textarea");
