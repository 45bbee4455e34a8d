// Starts the report's page on a run of the server's, with editing added.

import { isOverlaid, isTyping } from "../../report/page/controls.js";
import { el } from "../../report/page/dom.js";
import { host } from "../../report/page/host.js";
import { logo } from "../../report/page/icons.js";
import { startPage } from "../../report/page/shell.js";
import { ROOT, messageOf } from "./api.js";
import { documentActions, listActions, mentionActions } from "./documents.js";
import { reviewView } from "./review.js";
import { analyse, known, refresh, travel, watch } from "./store.js";
import { toast } from "./toast.js";
import { addDocuments, runMenu, runTools } from "./tools.js";
import { topicActions, treeActions } from "./topics.js";

/** @param {KeyboardEvent} event */
function onKey(event) {
  const key = event.key?.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
  if (isOverlaid() || isTyping(event)) return;
  event.preventDefault();
  travel(key === "z" && !event.shiftKey ? -1 : 1);
}

/** @type {import("../../report/page/host.js").Host} */
const editing = {
  isApp: true,
  views: [reviewView],
  home: () => el("a.home", { href: ROOT, title: "All runs", "aria-label": "All runs" }, logo()),
  tools: runTools,
  notice: () => known.problem && el("p.problem", { role: "alert" }, known.problem),
  menu: () => [...runMenu(), { label: "All runs", act: () => location.assign(ROOT) }, null],
  treeActions,
  topicActions,
  documentActions,
  mentionActions,
  listActions,
  analyse,
};
Object.assign(host, editing);

const opening = el("p.opening", { role: "status" }, "Opening the run…");
document.body.append(opening);
try {
  await refresh();
  opening.replaceWith(toast);
  startPage();
  watch();
  addEventListener("keydown", onKey);
  addEventListener("dragenter", ({ dataTransfer }) => {
    if (dataTransfer?.types.includes("Files") && !isOverlaid()) addDocuments();
  });
} catch (error) {
  opening.replaceChildren(messageOf(error), " ", el("a", { href: ROOT }, "See all runs."));
}
document.body.dataset.ready = "all";
