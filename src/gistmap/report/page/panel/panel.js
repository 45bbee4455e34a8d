// The details beside the topics: one of them, one document, or the selected documents.

import { CLOSED, go, showTopic, state } from "../address.js";
import { button, iconButton } from "../controls.js";
import { docInRow, run } from "../data.js";
import { el } from "../dom.js";
import { counted } from "../format.js";
import { icon } from "../icons.js";
import { theirs } from "../pieces.js";
import { listedDocs } from "../scope.js";
import { openTopic, selection } from "../selection.js";
import { documentView } from "./document.js";
import { documentList } from "./listing.js";
import { topicView } from "./topic.js";

const isListing = () => state.topic === null && Boolean(state.list && run.summary.text);

export const isPanelOpen = () => Boolean(openTopic()) || isListing() || docInRow(state.row) >= 0;

/** Where one step up leads: from a document to its list, and from a subtopic to its topic. */
function above() {
  const topic = openTopic();
  if (docInRow(state.row) >= 0 && (topic || isListing()))
    return { name: topic?.name ?? "Documents", open: () => go({ row: null, part: null }) };
  const parent = topic?.parent;
  return parent && { name: parent.name, open: () => showTopic(parent) };
}

/** Escape closes a topic, as the list that it came from is flat by default. */
export function stepUp() {
  const isTopic = openTopic()?.level === "topic" && docInRow(state.row) < 0;
  const step = isTopic ? null : above();
  if (step) step.open();
  else go(CLOSED);
}

function selectionView() {
  const docs = listedDocs();
  const title = selection().isFiltered
    ? counted(docs.length, "selected document")
    : "All documents";
  return [el("h2", { tabindex: -1, "data-key": "title" }, title), documentList(docs)];
}

export function panelContent() {
  const [topic, doc, up] = [openTopic(), docInRow(state.row), above()];
  return [
    el(
      "div.panel-top",
      up && button(".crumb", "up", up.open, icon("back"), theirs(up.name)),
      iconButton("close", "Close", () => go(CLOSED)),
    ),
    doc >= 0 ? documentView(doc) : topic ? topicView(topic) : selectionView(),
  ];
}
