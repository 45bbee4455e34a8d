// Forms: labelled fields, and a dialog that keeps what was typed until the server has accepted it.

import { button, openDialog } from "../../report/page/controls.js";
import { el } from "../../report/page/dom.js";
import { messageOf } from "./api.js";

/** @param {string} label @param {HTMLElement} control @param {string} [hint] */
export const field = (label, control, hint) =>
  el("label.field", el("span", label), control, hint && el("span.note", hint));

/** @param {string} label @param {HTMLInputElement} box */
export const checkField = (label, box) => el("label.check", box, label);

/** @param {Attributes} [more] */
export const textInput = (more = {}) =>
  el("input", { type: "text", dir: "auto", autocomplete: "off" }, more);

/** The first is chosen at first. @param {[value: string, label: string][]} choices @param {Attributes} [more] */
export const select = (choices, more = {}) =>
  el(
    "select",
    more,
    choices.map(([value, label]) => el("option", { value }, label)),
  );

/** A place for an error, which is out of sight while it is empty. */
export const problemLine = () => el("p.problem", { role: "alert", dir: "auto" });

/**
 * Makes a function that does some work and then closes the dialog, or else shows why not.
 * @param {HTMLDialogElement} dialog
 * @param {HTMLElement} problem
 */
export const attempts = (dialog, problem) => async (/** @type {() => unknown} */ work) => {
  if (dialog.ariaBusy === "true") return;
  [dialog.ariaBusy, problem.textContent] = ["true", ""];
  try {
    await work();
    dialog.close();
  } catch (error) {
    problem.textContent = messageOf(error);
  }
  dialog.ariaBusy = "false";
};

/** @param {string} title @param {Child} fields @param {string} verb @param {() => unknown} work */
export function formDialog(title, fields, verb, work) {
  const problem = problemLine();
  const form = el(
    "form",
    fields,
    problem,
    el(
      "div.actions.closing",
      button(".quiet", "cancel", () => dialog.close(), "Cancel"),
      el("button.solid", { type: "submit" }, verb),
    ),
  );
  const dialog = openDialog(title, form);
  const attempt = attempts(dialog, problem);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(work);
  });
  const first = form.querySelector("input");
  first?.focus();
  first?.select();
}
