// A list of documents as a table to download.

import { button } from "./controls.js";
import { STATUSES, confidenceIn, run, topicsOf } from "./data.js";
import { present } from "./dom.js";
import { fileName, saveFile } from "./files.js";
import { counted } from "./format.js";
import { icon } from "./icons.js";

/** @typedef {[name: string, cell: (doc: number) => string | number]} Column */

/** As in documents.csv, an apostrophe keeps a spreadsheet from running a cell as a formula. @param {string | number} value */
function csvCell(value) {
  if (typeof value !== "string") return value;
  const runs = /^[=+\-@\t\r]/.test(value) && !/^[+-][.,]?\d[\d.,]*([eE][+-]?\d+)?%?$/.test(value);
  return `"${runs ? "'" : ""}${value.replaceAll('"', '""')}"`;
}

/** @param {number[]} chosen */
const anyShortened = (chosen) => chosen.some((doc) => run.docs.shortened[doc]);

/** @param {number[]} chosen @param {Texts} texts @returns {Column[]} */
function csvColumns(chosen, texts) {
  const { summary, docs, nodes } = run;
  /** @param {Topic[]} topics */
  const names = (topics) => topics.map(({ name }) => name).join("; ");
  /** @type {(Column | false)[]} */
  const ours = [
    summary.tabled === summary.total && ["row", (doc) => docs.row[doc]],
    ["id", (doc) => texts.id[doc]],
    ["text", (doc) => texts.text[doc]],
    anyShortened(chosen) && ["text_shortened", (doc) => (docs.shortened[doc] ? "yes" : "no")],
    ["topic", (doc) => nodes[docs.topic[doc]].id],
    ["topic_name", (doc) => names(topicsOf(doc).slice(0, 1))],
    ["confidence", (doc) => confidenceIn(doc, nodes[docs.topic[doc]])],
    ["second_topic", (doc) => nodes[docs.second[doc]].id],
    ["status", (doc) => STATUSES[docs.status[doc]]],
    (summary.hasMentions || run.points.doc.length > run.answers.length) && [
      "topic_names",
      (doc) => names(topicsOf(doc)),
    ],
  ];
  const theirs = summary.text?.cells ?? [];
  /** @param {Column} column @returns {Column} */
  const apart = ([name, cell]) => [
    theirs.some((own) => own.toLowerCase() === name) ? `gistmap_${name}` : name,
    cell,
  ];
  /** @param {string} name @param {number} at @returns {Column} */
  const own = (name, at) => [name, (doc) => texts.cells[at][doc]];
  return [...present(ours).map(apart), ...theirs.map(own)];
}

/** @param {number[]} chosen @param {string[]} subject @param {Texts} texts */
function download(chosen, subject, texts) {
  const columns = csvColumns(chosen, texts);
  /** @param {(string | number)[]} cells */
  const line = (cells) => `${cells.map(csvCell).join(",")}\r\n`;
  const header = line(columns.map(([name]) => name));
  const rows = chosen.map((doc) => line(columns.map(([, cell]) => cell(doc))));
  const marks = present([run.isSampled && "sample", anyShortened(chosen) && "shortened"]);
  // The byte order mark tells Excel that the file is UTF-8.
  const content = new Blob(["\ufeff", header, rows.join("")], { type: "text/csv" });
  saveFile(fileName([...subject, ...marks], "csv"), content);
}

/** @param {number[]} chosen @param {string[]} subject For the file's name. */
export function csvButton(chosen, subject) {
  const { texts } = run;
  const title = `Download ${counted(chosen.length, "document")} as CSV`;
  return button(
    ".quiet",
    "download",
    () => texts && download(chosen, subject, texts),
    { disabled: !texts || !chosen.length, title },
    icon("download"),
    run.isSampled ? "CSV of sample" : anyShortened(chosen) ? "CSV, shortened" : "CSV",
  );
}
