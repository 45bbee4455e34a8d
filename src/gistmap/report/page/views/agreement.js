// The view of how far the model agrees with the rows that the user coded.

import { CLOSED, go, redraw } from "../address.js";
import { button, section } from "../controls.js";
import { docInRow, run, topicWithId } from "../data.js";
import { el } from "../dom.js";
import { decimal, number, percent } from "../format.js";
import { figure } from "../picture.js";
import { dot, inTheirScript, theirs, topicLink } from "../pieces.js";
import { excerpt } from "../search.js";
import { selection } from "../selection.js";

const FIRST_ROWS = 20;
let showsAll = false;

/** @param {Agreement["codes"]} codes */
function agreementTable(codes) {
  const heads = ["Code", "Coded rows", "Precision", "Recall", "Kappa"];
  const rows = codes.map(({ topic: id, coded, precision, recall, kappa }) => {
    const topic = topicWithId(id) ?? run.none;
    return el(
      "tr",
      el("th", { scope: "row" }, topicLink(topic, "agreement")),
      el("td.plain", number(coded)),
      [precision, recall, kappa].map((value) =>
        el(
          "td",
          { style: `--depth: ${Math.max(value ?? 0, 0)}` },
          value === null ? "–" : decimal(value, 2),
        ),
      ),
    );
  });
  const head = el(
    "tr",
    heads.map((name) => el("th", { scope: "col" }, name)),
  );
  return el("div.card.share-table", el("table", el("thead", head), el("tbody", rows)));
}

/** The rows most worth checking, of those that are selected. */
export function rowsToCheck() {
  const selected = new Set(selection().docs);
  return (run.summary.agreement?.toCheck ?? [])
    .map((each) => ({
      ...each,
      doc: docInRow(each.row),
      topic: topicWithId(each.topic) ?? run.none,
    }))
    .filter(({ doc }) => selected.has(doc));
}

/** @param {ReturnType<typeof rowsToCheck>[number]} item @param {number} rank */
const checkItem = ({ doc, row, topic, chance, reason }, rank) =>
  el(
    showsAll || rank < FIRST_ROWS ? "li" : "li.extra",
    button(
      ".doc-card",
      `check-${row}-${topic.id}`,
      () => go({ ...CLOSED, row }),
      el("span.text", inTheirScript(), excerpt(run.texts?.text[doc] ?? "", 240, [])),
      el(
        "span.facts",
        el("span.name", dot(topic), theirs(topic.name)),
        el("span", `${percent(chance)} likely · ${reason}`),
      ),
    ),
  );

export function agreementView() {
  const [codes, items] = [run.summary.agreement?.codes ?? [], rowsToCheck().map(checkItem)];
  const showAll = () => {
    showsAll = true;
    redraw();
  };
  return [
    el("h2", "How far the model agrees with your codes"),
    el(
      "p.lede",
      "Precision is how often a code that the model gives is yours too, and recall how many of yours it finds. Kappa allows for chance: 0 is none, and 1 is full agreement. ",
      "They were cross-validated on all coded rows at the time of the fit, so no filter or later edit changes them.",
    ),
    figure("Agreement by code", () => agreementTable(codes)),
    section(
      "Rows to check next",
      items.length > 0 && el("ol.documents", items),
      !showsAll &&
        items.length > FIRST_ROWS &&
        button(".quiet", "more", showAll, `Show all ${items.length}`),
    ),
  ];
}
