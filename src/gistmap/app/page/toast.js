// One line at the foot of the page that says what just happened.

import { button, iconButton } from "../../report/page/controls.js";
import { el, fill } from "../../report/page/dom.js";

const MILLISECONDS = 6000;

export const toast = el("div", { id: "toast", role: "status" });
let timer = 0;

/**
 * @param {string} words Empty for nothing.
 * @param {{ action?: Choice, isError?: boolean, lasts?: boolean }} [how]
 */
export function tell(words, { action, isError = false, lasts = false } = {}) {
  clearTimeout(timer);
  toast.classList.toggle("error", isError);
  fill(
    toast,
    words && el("span", { dir: "auto" }, words),
    action && button(".link", "toast", action.act, action.label),
    isError && iconButton("close", "Dismiss", () => tell("")),
  );
  if (words && !lasts) timer = setTimeout(() => tell(""), MILLISECONDS);
}
