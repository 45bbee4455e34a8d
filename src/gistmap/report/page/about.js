// The view of how the report was made, and what it leaves out.

function holdings() {
  const { text, held, total } = report;
  return [
    text
      ? [
          "This file holds the documents’ text. To share the topics without it, run ",
          el("code", "gistmap report FOLDER -o shared.html --no-text"),
          ".",
        ]
      : "This file holds no document’s text or id: only topic names, keywords, counts and unlabelled points.",
    SAMPLED &&
      `The map, search and lists use a random sample of ${number(held)} of the ${number(total)} documents. ${POOLED ? "Topic sizes" : "Topic sizes, trends and groups"} count them all.`,
    text?.shortened &&
      `To keep the file small, ${counted(text.shortened, "text")} of ${number(held)} ${text.shortened > 1 ? "are" : "is"} cut to ${counted(text.kept, "character")}. Search and downloads see only that much of them.`,
    "It makes no network request.",
  ].filter(Boolean);
}

function aboutView() {
  const sentences = (list) => list.map((sentence) => el("p", { dir: "auto" }, sentence));
  const tallied = (pairs) =>
    pairs.length > 0 &&
    el(
      "ul.tallied",
      pairs.map(([text, count]) =>
        el("li", el("span.figure", `${number(count)}×`), el("span", { dir: "auto" }, text)),
      ),
    );
  const command = report.command.split(/(?<= )/).map((word) => el("span", word));
  const edited =
    report.changes &&
    el("p.note.after", `The run was edited or updated ${counted(report.changes, "time")} since.`);
  const placed = `${number(report.total - SIZES[NONE])} of ${counted(report.total, "document")} are in a topic`;
  const setAside =
    "Signatures, links, stock answers and the like say nothing of a text’s subject, so the topics were found without them.";
  return [
    el("h2", "About this report"),
    section(
      "The documents",
      sentences([`${[placed, ...leftOut()].join("; ")}.`, ...report.notes]),
      tallied(report.reasons),
    ),
    report.setAside && section("Set aside", sentences([setAside]), tallied(report.passages)),
    section("What this file holds", sentences(holdings())),
    section(
      "Reading the map",
      sentences([
        "Documents with similar content lie close together. The axes mean nothing, and long distances little. Colours tell neighbours apart, and are used again elsewhere. Equal texts share one point.",
        "Scroll or pinch to zoom, drag to move, and hold Shift while dragging to select. Press / to search and Escape to go back.",
      ]),
    ),
    section("Settings", el("pre", command), edited, factList(report.settings)),
  ];
}
