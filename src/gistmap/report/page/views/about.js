// The view of how the topics were made, and what the page leaves out.

import { factList, section } from "../controls.js";
import { run } from "../data.js";
import { el, present } from "../dom.js";
import { counted, number } from "../format.js";
import { host } from "../host.js";
import { leftOut } from "../pieces.js";
import { selection } from "../selection.js";

/** @param {Child[]} list */
const sentences = (list) => present(list).map((sentence) => el("p", { dir: "auto" }, sentence));

/** @param {[string, number][]} pairs */
const tallied = (pairs) =>
  pairs.length > 0 &&
  el(
    "ul.tallied",
    pairs.map(([text, count]) =>
      el("li", el("span.figure", `${number(count)}×`), el("span", { dir: "auto" }, text)),
    ),
  );

function holdings() {
  const { text, held, total, tabled } = run.summary;
  const sharing = text
    ? [
        "This file holds the documents’ text. To share the topics without it, run ",
        el("code", "gistmap report FOLDER -o shared.html --no-text"),
        ".",
      ]
    : "This file holds no document’s text or id: only topic names, keywords, counts and unlabelled points.";
  return [
    !host.isApp && [sharing, " It makes no network request, and cannot change the run."],
    run.isSampled &&
      `The map, the filters and the lists use a random sample of ${number(held)} of the ${number(total)} documents. ${tabled < total ? "Topic sizes" : "Topic sizes, trends, groups and scores"} count them all.`,
    tabled < total &&
      `Trends, groups and scores are of a sample of ${counted(tabled, "different text")}.`,
    text?.shortened &&
      `To keep the page small, ${counted(text.shortened, "text")} of ${number(held)} ${text.shortened > 1 ? "are" : "is"} cut to ${counted(text.kept, "character")}. Search and downloads see only that much of them.`,
  ];
}

export function aboutView() {
  const { summary, none } = run;
  const command = summary.command.split(/(?<= )/).map((word) => el("span", word));
  const placed = `${number(summary.answers - none.size)} of ${counted(summary.total, "document")} are in a topic`;
  const tally = present([placed, none.size && `${number(none.size)} fit none`, ...leftOut()]);
  const setAside =
    "Signatures, links and the like say nothing of a text’s subject, so the topics were found without them.";
  return [
    el("h2", "How this was made"),
    selection().isFiltered && el("p.lede", "This view is of the whole run, whatever is selected."),
    section("Method", el("p.methods", summary.methods)),
    section(
      "The documents",
      sentences([
        `${tally.join("; ")}.`,
        summary.hasMentions &&
          "A document can mention several topics, so shares add up to more than 100%.",
        ...summary.notes,
      ]),
      tallied(summary.reasons),
    ),
    summary.setAside && section("Set aside", sentences([setAside]), tallied(summary.passages)),
    section("What this page holds", sentences(holdings())),
    section(
      "Reading the map",
      sentences([
        "Texts with similar content lie close together. The axes mean nothing, and long distances little. Colours tell neighbours apart, and are used again elsewhere. Equal texts share one point.",
        "Scroll or pinch to zoom, drag to move, and hold Shift while dragging to select. Press / to search and Escape to go up a level.",
      ]),
    ),
    section("Settings", el("pre", command), factList(summary.settings)),
  ];
}
