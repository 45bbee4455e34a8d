// The preview of an input, where the user says what its columns hold and how to find the topics.

import { button } from "../../report/page/controls.js";
import { el, fill, present } from "../../report/page/dom.js";
import { counted, number } from "../../report/page/format.js";
import { checkField, field, problemLine, select, textInput } from "./fields.js";
import { noteItems } from "./progress.js";

/** @type {[Role, string][]} */
const ROLES = [
  ["", "Not used"],
  ["text", "Text"],
  ["date", "Date"],
  ["group", "Group"],
  ["score", "Score"],
  ["coded", "Codes"],
  ["id", "Id"],
];
/** Roles that only one column can have. */
const SINGLE = ["date", "coded", "id"];
/** The findings speak of no more groups or scores than this. */
const MOST_SUGGESTED = 4;

/** @param {Preview} preview @param {string} name @returns {Role} */
function suggestedRole({ text, id, dates, groups, scores }, name) {
  if (text.includes(name)) return "text";
  if (id === name) return "id";
  if (dates[0] === name) return "date";
  if (scores.slice(0, MOST_SUGGESTED).includes(name)) return "score";
  return groups.slice(0, MOST_SUGGESTED).includes(name) ? "group" : "";
}

function makeControls() {
  return {
    mentions: select([
      ["null", "Decide from the texts"],
      ["false", "One topic"],
      ["true", "Several, with their tone"],
    ]),
    detail: select([
      ["normal", "Normal"],
      ["coarse", "Fewer, broader topics"],
      ["fine", "More, finer topics"],
    ]),
    effort: select([
      ["normal", "Normal"],
      ["low", "Low: quicker"],
      ["high", "High: more accurate"],
    ]),
    dateOrder: select([
      ["", "As the dates show"],
      ["dmy", "Day first"],
      ["mdy", "Month first"],
    ]),
    split: select([
      ["", "A whole file or row"],
      ["paragraph", "A paragraph"],
      ["page", "A page"],
    ]),
    sheet: textInput({ placeholder: "The one with the most text" }),
    textColumn: textInput(),
    seeds: el("textarea", { rows: 3, dir: "auto" }),
    onlySeeds: el("input", { type: "checkbox" }),
  };
}

/**
 * The form keeps its choices for as long as it lives, through errors and new previews.
 * @param {{ start: () => unknown, reread: () => unknown, leave: () => unknown }} actions
 */
export function setupForm({ start, reread, leave }) {
  const [controls, problem, top] = [makeControls(), problemLine(), el("div")];
  /** By column. @type {Map<string, HTMLSelectElement>} */
  let roles = new Map();
  /** @param {Role} role */
  const columnsOf = (role) => [...roles.keys()].filter((name) => roles.get(name)?.value === role);
  let [areFiles, detectedId] = [false, ""];
  for (const each of [controls.split, controls.sheet, controls.textColumn])
    each.addEventListener("change", reread);

  const more = el(
    "details",
    el("summary", "More choices"),
    el(
      "div.fields",
      field("Order of dates", controls.dateOrder),
      field("Each document is", controls.split),
      field("Sheet", controls.sheet),
    ),
    field("Your own topics", controls.seeds, "One on each line, such as “Noise: loud, walls”."),
    checkField("Make no other topics", controls.onlySeeds),
  );
  const node = el(
    "form.setup",
    top,
    el(
      "div.fields",
      field("Topics in a document", controls.mentions),
      field("Level of detail", controls.detail),
      field("Effort", controls.effort),
    ),
    more,
    el(
      "div.footer",
      problem,
      el(
        "div.actions.closing",
        button(".quiet", "leave", leave, "Choose other files"),
        button(".solid", "start", start, "Find the topics"),
      ),
    ),
  );
  node.addEventListener("submit", (event) => event.preventDefault());

  /** @param {Preview} preview @param {string} name */
  function roleSelect(preview, name) {
    const offered = ROLES.filter(([role]) => !(preview.areFiles && role === "text"));
    const own = select(offered, { "aria-label": `What ${name} holds` });
    own.value = suggestedRole(preview, name);
    own.addEventListener("change", () => {
      for (const other of roles.values())
        if (other !== own && other.value === own.value && SINGLE.includes(own.value))
          other.value = "";
    });
    return own;
  }

  /** @param {Job<Preview>} job */
  function showPreview({ result: preview, notes }) {
    const { source, documents, isWhole, unreadable, columns } = preview;
    [areFiles, detectedId] = [preview.areFiles, preview.id ?? ""];
    roles = new Map(
      columns.map(({ name }) => [name, roles.get(name) ?? roleSelect(preview, name)]),
    );
    const rows = columns.map(({ name, examples }) =>
      el(
        "li",
        el("strong", { dir: "auto" }, name),
        roles.get(name),
        el("span.examples", { dir: "auto" }, examples.join(" · ")),
      ),
    );
    const facts = [
      `${isWhole ? "" : "At least "}${counted(documents, "document")}.`,
      unreadable && `${number(unreadable)} cannot be read, and will be listed with the reason.`,
      areFiles ? "Each file is read for its text." : "Check what each column holds.",
      "A date shows topics over time, a group compares its values, and a score shows what costs the most.",
    ];
    fill(
      top,
      el("h1", { dir: "auto", tabindex: -1, "data-key": "title" }, source),
      el("p.lede", present(facts).join(" ")),
      el("ol.notes", noteItems(notes.filter(({ warns }) => warns))),
      el("ol.card.columns", rows),
    );
  }

  /** @param {string} message Empty for none. */
  function showProblem(message) {
    problem.textContent = message;
    const names = [...more.querySelectorAll("label > span:first-child")];
    more.open ||= names.some(({ textContent }) => message.includes(`“${textContent}”`));
    if (message && !roles.size)
      fill(
        top,
        el("h1", { tabindex: -1, "data-key": "title" }, "This input could not be read"),
        message.includes("“Text”") && field("Text", controls.textColumn, "The column’s name."),
      );
  }

  /** The arguments of `gistmap.read` that decide which rows and columns there are. */
  const reading = () => ({
    text: present([controls.textColumn.value]),
    sheet: controls.sheet.value.trim() || null,
    split: controls.split.value || null,
  });

  /** The arguments of the server's `cluster`. Throws if there is no text to cluster. */
  function order() {
    if (roles.size && !areFiles && !columnsOf("text").length)
      throw new Error("No column holds the texts. Choose “Text” for one.");
    const text = roles.size ? { text: columnsOf("text") } : {};
    // A named id alone decides what an update skips, which a mere detection must not.
    const id = columnsOf("id").find((name) => name !== detectedId) ?? null;
    return {
      reading: { ...reading(), ...text, id },
      seeds: present(controls.seeds.value.split("\n").map((line) => line.trim())),
      settings: {
        date: columnsOf("date")[0] ?? null,
        date_order: controls.dateOrder.value || null,
        groups: columnsOf("group"),
        scores: columnsOf("score"),
        coded: columnsOf("coded")[0] ?? null,
        mentions: JSON.parse(controls.mentions.value),
        detail: controls.detail.value,
        effort: controls.effort.value,
        only_seeds: controls.onlySeeds.checked,
      },
    };
  }

  return { node, showPreview, showProblem, reading, order };
}
