// Files that the page hands to the reader.

const FILE_STEM = report.title.replace(/\.\w+$/, "");

function saveFile(name, type, parts) {
  const href = URL.createObjectURL(new Blob(parts, { type }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60e3);
}

/** As in documents.csv, an apostrophe keeps a spreadsheet from running a cell as a formula. */
function csvCell(value) {
  if (typeof value !== "string") return value;
  const runs = /^[=+\-@\t\r]/.test(value) && !/^[+-][.,]?\d[\d.,]*([eE][+-]?\d+)?%?$/.test(value);
  return `"${runs ? "'" : ""}${value.replaceAll('"', '""')}"`;
}

const anyShortened = (chosen) => chosen.some((doc) => docs.shortened[doc]);

function csvColumns(chosen) {
  const topicOf = (doc) => topicAt[docs.topic[doc]];
  const ours = [
    ...(POOLED ? [] : [["row", (doc) => docs.row[doc]]]),
    ["id", (doc) => texts.id[doc]],
    ["text", (doc) => texts.text[doc]],
    ...(anyShortened(chosen)
      ? [["text_shortened", (doc) => (docs.shortened[doc] ? "yes" : "no")]]
      : []),
    ["topic", (doc) => topicOf(doc).id],
    ["topic_name", (doc) => (topicOf(doc) === NO_TOPIC ? "" : topicOf(doc).name)],
    ["confidence", (doc) => docs.confidence[doc] / 1000],
    ["second_topic", (doc) => runnerUp(doc).id],
    ["status", (doc) => STATUSES[docs.status[doc]]],
  ];
  const names = report.text.cells;
  const clashes = (ourName) => names.some((name) => name.toLowerCase() === ourName);
  return [
    ...ours.map(([name, cell]) => [clashes(name) ? `gistmap_${name}` : name, cell]),
    ...names.map((name, at) => [name, (doc) => texts.cells[at][doc]]),
  ];
}

function downloadDocuments(chosen, subjectName) {
  const columns = csvColumns(chosen);
  const line = (cells) => `${cells.map(csvCell).join(",")}\r\n`;
  const header = line(columns.map(([name]) => name));
  const rows = chosen.map((doc) => line(columns.map(([, cell]) => cell(doc))));
  const slug = subjectName
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, "-")
    .slice(0, 50);
  // The byte order mark tells Excel that the file is UTF-8.
  const name = present([FILE_STEM, slug, SAMPLED && "sample", anyShortened(chosen) && "shortened"]);
  saveFile(`${name.join("-")}.csv`, "text/csv", ["\ufeff", header, rows.join("")]);
}

function downloadButton(chosen, subjectName) {
  const save = () => downloadDocuments(chosen, subjectName);
  const more = {
    disabled: !texts || !chosen.length,
    title: `Download ${counted(chosen.length, "document")} as CSV`,
  };
  return (
    report.text &&
    button(
      ".quiet",
      "download",
      save,
      more,
      icon("download"),
      SAMPLED
        ? "CSV of sample"
        : report.text.shortened && anyShortened(chosen)
          ? "CSV, shortened"
          : "CSV",
    )
  );
}
