// The ranked list of topics.

import { CLOSED, go, redraw, showTopic } from "../address.js";
import { button, switcher } from "../controls.js";
import { run, topicOf } from "../data.js";
import { byId, el } from "../dom.js";
import { counted, largest, number, percent } from "../format.js";
import { host } from "../host.js";
import { pictureButton } from "../picture.js";
import { dot, sizeMeter, theirs, tint, toneLegend, trendBadge } from "../pieces.js";
import { byCount, countOf, openTopic, selection, shareOf } from "../selection.js";

const KEYWORDS = 8;
const MOST_PICTURED = 20;
let order = "size";

/** @param {Topic} topic */
const figures = (topic) => [
  el("span.count", number(countOf(topic))),
  el("span.share", percent(shareOf(topic))),
];

/** @param {string} classes @param {Topic} topic @param {Child} content */
const row = (classes, topic, content) =>
  button(
    classes,
    `topic-${topic.id}`,
    () => (openTopic() === topic ? go(CLOSED) : showTopic(topic)),
    { style: tint(topic), "data-id": topic.id },
    content,
  );

/** @param {Topic} topic @param {number} most */
function topicItem(topic, most) {
  const words = topic.keywords.slice(0, KEYWORDS);
  return el(
    "li",
    row(topic.isGeneral ? ".topic-row.general" : ".topic-row", topic, [
      el("span.name", dot(topic), theirs(topic.name), trendBadge(topic)),
      figures(topic),
      el(
        "span.keywords",
        words.map((word, at) => el("span", at ? "· " : "", theirs(word))),
      ),
      sizeMeter(topic, most),
    ]),
  );
}

/** @param {Topic[]} topics */
const ranked = (topics) =>
  byCount(topics.filter((topic) => countOf(topic) || !selection().isFiltered));

/** The largest topics as a bar chart. */
function topicChart() {
  const subjects = ranked(run.topics).filter((topic) => !topic.isGeneral);
  const shown = subjects.slice(0, MOST_PICTURED);
  const most = largest(shown.map(countOf));
  const bars = shown.map((topic) =>
    el(
      "div.chart-row",
      { style: tint(topic) },
      el("span.name", theirs(topic.name)),
      sizeMeter(topic, most),
      figures(topic),
    ),
  );
  const rest = subjects.length - shown.length;
  return [toneLegend(), bars, rest && el("p.note", `and ${counted(rest, "smaller topic")}`)];
}

export function topicList() {
  const { topics, nodes, none } = run;
  const most = largest(topics.filter((topic) => !topic.isGeneral).map(countOf));
  /** @param {Topic} node @returns {Child} */
  const item = (node) =>
    node.level === "topic"
      ? topicItem(node, most)
      : el(
          "li.family",
          row(".parent-row", node, [el("span.name", theirs(node.name)), figures(node)]),
          el("ol", ranked(node.children).map(item)),
        );
  const hasParents = topics.some((topic) => topic.parent);
  const roots = nodes.filter((node) => !node.parent && node !== none);
  const listed = [
    ...ranked(order === "nested" && hasParents ? roots : topics),
    ...(countOf(none) ? [none] : []),
  ];
  /** @param {string} choice */
  const arrange = (choice) => {
    order = choice;
    redraw();
  };
  /** @type {[string, string][]} */
  const orders = [
    ["size", "By size"],
    ["nested", "Nested"],
  ];
  return [
    el(
      "div.heading",
      el("h2", counted(ranked(topics).length, "topic")),
      el(
        "div.actions",
        hasParents && switcher("Order", orders, order, arrange),
        host.treeActions(),
        pictureButton("Topics by share of documents", topicChart),
      ),
    ),
    toneLegend(),
    listed.length ? el("ol", listed.map(item)) : el("p.note", "No document matches."),
  ];
}

export function markOpenTopic() {
  const open = openTopic();
  for (const each of byId("topics").querySelectorAll("[data-id]")) {
    const isCurrent = each.getAttribute("data-id") === String(open && topicOf(open).id);
    if (isCurrent && each.ariaCurrent !== "true") each.scrollIntoView({ block: "nearest" });
    each.ariaCurrent = String(isCurrent);
  }
}
