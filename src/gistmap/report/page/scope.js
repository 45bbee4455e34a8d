// The bar that says which documents are shown, and the dialog that chooses them.

import {
  CLOSED,
  NO_FILTERS,
  changes,
  filterBy,
  go,
  hasGroup,
  state,
  toggledGroup,
} from "./address.js";
import { button, openDialog, section } from "./controls.js";
import { csvButton } from "./csv.js";
import { run } from "./data.js";
import { el, fill } from "./dom.js";
import { counted, number, periodName, range } from "./format.js";
import { icon } from "./icons.js";
import { chips, leftOut, scopeCount, theirs } from "./pieces.js";
import {
  activeFilters,
  chosenPeriods,
  countOf,
  crossing,
  openTopic,
  selection,
} from "./selection.js";

/** With no filter, the empty and unreadable documents are listed too. */
export const listedDocs = () =>
  selection().isFiltered ? selection().docs : range(run.summary.held);

export function scopeBar() {
  const { summary } = run;
  const [{ isFiltered }, topic] = [selection(), openTopic()];
  const filters = activeFilters().map(({ name, label, cleared }) =>
    button(
      ".filter",
      `filter-${name}`,
      () => (name === "query" && !topic ? go({ ...cleared, ...CLOSED }) : filterBy(cleared)),
      { title: `Remove this filter: ${label}` },
      theirs(label),
      icon("close"),
    ),
  );
  const whole = scopeCount().replace(/^All/, "all");
  const words = topic
    ? [
        el("strong", number(countOf(topic))),
        " in ",
        el("strong", theirs(topic.name)),
        `, among ${whole}`,
      ]
    : el("strong", scopeCount());
  const isCut = state.query.trim() && summary.text?.shortened;
  return [
    el("span.total", { role: "status" }, words),
    !isFiltered &&
      !topic &&
      leftOut().length > 0 &&
      el("span.note.aside", `not counting ${leftOut().join(" and ")}`),
    filters,
    (summary.time || summary.groups.length > 0) &&
      button(".quiet", "filters", openFilters, icon("filter"), "Filter"),
    isCut &&
      el(
        "span.note",
        `Searched up to ${counted(summary.text?.kept ?? 0, "character")} of each text; ${number(isCut)} are longer.`,
      ),
    summary.text &&
      !topic &&
      !state.list &&
      el(
        "span.actions",
        button(".quiet", "read", () => go({ ...CLOSED, list: "all" }), "Read them"),
        csvButton(listedDocs(), ["documents"]),
      ),
  ];
}

/** A button for each of a column's values. Several can be pressed. @param {number} at @param {string} key */
export function groupChips(at, key) {
  const [{ column, values }, { totals }] = [run.summary.groups[at], crossing(null, at)];
  return chips(
    values.map((value, place) =>
      button(
        ".chip",
        `${key}-${at}-${place}`,
        () => filterBy({ groups: toggledGroup(column, value) }),
        { "aria-pressed": hasGroup(column, value) },
        theirs(value),
        el("span.note", number(totals[place])),
      ),
    ),
  );
}

/** The first and last period, as two lists. @param {string} key */
export function periodFields(key) {
  const { time } = run.summary;
  if (!time) return null;
  const ends = chosenPeriods() ?? [0, time.names.length - 1];
  const fields = /** @type {const} */ (["from", "to"]).map((end, side) => {
    const options = time.names.map((name, at) =>
      el("option", { value: name, selected: at === ends[side] }, periodName(time, at)),
    );
    const list = el("select", { "data-key": `${key}-${end}` }, options);
    list.addEventListener("change", () => filterBy({ [end]: list.value }));
    return el("label", side ? "to" : "From", list);
  });
  return el("div.period-fields", fields);
}

function openFilters() {
  const { time, groups } = run.summary;
  const body = el("div");
  const draw = () =>
    fill(
      body,
      time && section("Period", periodFields("dialog")),
      groups.map(({ column }, at) => section(theirs(column), groupChips(at, "dialog"))),
      el(
        "div.actions.closing",
        button(".quiet", "clear", () => filterBy(NO_FILTERS), "Clear"),
        button(
          ".solid",
          "done",
          () => dialog.close(),
          `Show ${counted(selection().total, "document")}`,
        ),
      ),
    );
  draw();
  const dialog = openDialog("Filter the documents", body);
  changes.addEventListener("moved", draw);
  dialog.addEventListener("close", () => changes.removeEventListener("moved", draw));
}
