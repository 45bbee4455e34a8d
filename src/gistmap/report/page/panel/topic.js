// A parent, topic or subtopic: its figures, its documents, and how it varies.

import { filterBy, showTopic } from "../address.js";
import { barRow, periodChart } from "../charts.js";
import { section } from "../controls.js";
import { run } from "../data.js";
import { el } from "../dom.js";
import {
  counted,
  decimal,
  largest,
  number,
  percent,
  percentRange,
  ratio,
  shareInterval,
} from "../format.js";
import { host } from "../host.js";
import { figure } from "../picture.js";
import {
  changeOf,
  chips,
  inTheirScript,
  sizeMeter,
  theirs,
  tint,
  topicLink,
  trendBadge,
  wordChips,
} from "../pieces.js";
import { byCount, countOf, selection, shareOf } from "../selection.js";
import { groupRows } from "../views/groups.js";
import { scoreFacts } from "../views/scores.js";
import { trendSentence } from "../views/time.js";
import { topicDocuments } from "./listing.js";

const NEARBY = 4;
const KEYWORDS = 8;

/** The topics that this one's documents have most often as their first or second. @param {Topic} topic */
export function nearbyTopics(topic) {
  const ties = run.nodes.map(() => 0);
  for (const doc of run.answers) {
    const [first, second] = [run.docs.topic[doc], run.docs.second[doc]];
    if (first === topic.place) ties[second]++;
    if (second === topic.place) ties[first]++;
  }
  return run.topics
    .filter((other) => other !== topic && ties[other.place] && !other.isGeneral)
    .sort((a, b) => ties[b.place] - ties[a.place])
    .slice(0, NEARBY);
}

/** @param {Topic} topic */
function sizeLine(topic) {
  const [count, { total, isFiltered }] = [countOf(topic), selection()];
  return el(
    "p.size-line",
    el("strong", percent(shareOf(topic))),
    el(
      "span",
      `${number(count)} of ${counted(total, isFiltered ? "selected document" : "document")}`,
      total > 0 && el("span.note", `95% interval ${percentRange(shareInterval(count, total))}`),
    ),
    trendBadge(topic),
  );
}

/** @param {Topic} topic */
function toneSplit(topic) {
  const [count, { negative, positive }] = [countOf(topic), selection().tally];
  /** @param {string} tone @param {number} part @param {string} verb */
  const side = (tone, part, verb) =>
    el(`span.${tone}`, el("strong", number(part)), ` ${verb} (${percent(ratio(part, count))})`);
  return el(
    "div.tone-split",
    sizeMeter(topic, count),
    el(
      "p",
      side("complaint", negative[topic.place], "complain"),
      side("praise", positive[topic.place], "praise"),
    ),
  );
}

/** @param {Topic} topic */
function childRows(topic) {
  const shown = byCount(
    topic.children.filter((child) => countOf(child) || !selection().isFiltered),
  );
  const most = largest(shown.map(countOf));
  return shown.map((child) =>
    barRow({
      key: `topic-${child.id}`,
      open: () => showTopic(child),
      name: child.name,
      bar: sizeMeter(child, most),
      figure: number(countOf(child)),
      topic: child,
    }),
  );
}

/** @param {Topic} topic */
function stabilityNote({ stability }) {
  if (stability == null) return null;
  const verdict =
    stability < run.summary.unstableBelow
      ? "Less than half of it recurs when the texts are clustered again, so its borders are uncertain."
      : "This much of it recurs when the texts are clustered again; 1 is all.";
  return el("p.note", el("strong", decimal(stability, 2)), " over the whole run. ", verdict);
}

/** @param {Link} link */
function conceptLink({ title, url }) {
  const href = /^https?:\/\//.test(url) && url;
  return el("a.chip", { href, target: "_blank", rel: "noopener noreferrer" }, theirs(title));
}

/** @param {Topic} topic */
function breakdowns(topic) {
  const { time, groups } = run.summary;
  const overTime = () => [
    changeOf(topic) && el("p.trend-facts", el("span", trendSentence(topic))),
    periodChart(topic, "panel", filterBy),
  ];
  return [
    scoreFacts(topic),
    time && figure(`Share by ${time.unit}`, overTime, `${topic.name}: share by ${time.unit}`),
    groups.map(({ column }, at) =>
      figure(`Share by ${column}`, () => groupRows(topic, at), `${topic.name}: share by ${column}`),
    ),
  ];
}

/** @param {Topic} topic */
export function topicView(topic) {
  const { hasMentions } = run.summary;
  const children = topic.level === "parent" ? "Topics" : "Subtopics";
  const parts = figure(
    children,
    () => childRows(topic),
    `${topic.name}: ${children.toLowerCase()}`,
  );
  const heading = { style: tint(topic), tabindex: -1, "data-key": "title", ...inTheirScript() };
  return [
    el("h2.titled", heading, topic.name),
    topic.description && el("p.description", inTheirScript(), topic.description),
    sizeLine(topic),
    hasMentions && topic !== run.none && countOf(topic) > 0 && toneSplit(topic),
    topic !== run.none && host.topicActions(topic),
    topic.level === "parent" && parts,
    topicDocuments(topic),
    topic.level !== "parent" && parts,
    breakdowns(topic),
    section("Keywords", wordChips(topic.keywords.slice(0, KEYWORDS))),
    section("Stability", stabilityNote(topic)),
    section(
      hasMentions ? "Often raised with" : "Nearby topics",
      nearbyTopics(topic).map((other) => topicLink(other, "nearby")),
    ),
    section("WordNet concepts", wordChips(topic.senses)),
    section("Wikipedia articles", chips(topic.articles.map(conceptLink))),
    section("Wikipedia categories", chips(topic.categories.map(conceptLink))),
    topic !== run.none && el("p.note.block", `Its id in the tables and commands is ${topic.id}.`),
  ];
}
