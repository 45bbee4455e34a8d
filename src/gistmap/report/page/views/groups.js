// The view of where each group differs from the rest.

import {
  CLOSED,
  filterBy,
  go,
  hasGroup,
  onlyGroup,
  redraw,
  showTopic,
  toggledGroup,
} from "../address.js";
import { barRow } from "../charts.js";
import { button } from "../controls.js";
import { run } from "../data.js";
import { el } from "../dom.js";
import {
  counted,
  largest,
  number,
  percent,
  percentRange,
  range,
  ratio,
  shareInterval,
  sum,
} from "../format.js";
import { figure, pictureButton } from "../picture.js";
import { meter, moreTopics, theirs, topicLink, untestedNote } from "../pieces.js";
import { groupChips } from "../scope.js";
import { byCount, chosenValues, countOf, crossing, selection } from "../selection.js";
import { differenceRow } from "./findings.js";

const MOST_DIFFERENCES = 6;
const MOST_GROUPS = 10;
const TABLE_ROWS = 12;
/** The columns whose tables the reader has asked to see whole. */
const wholeTables = new Set();

/** The largest groups of a column, and the chosen ones, in the column's order. @param {number} column */
function mainGroups(column) {
  const { totals } = crossing(null, column);
  const bySize = range(totals.length).sort((a, b) => totals[b] - totals[a]);
  const shown = bySize.slice(0, MOST_GROUPS).filter((value) => totals[value]);
  return [...new Set([...shown, ...chosenValues(column)])].sort((a, b) => a - b);
}

/** For a topic's panel: its share of each of the main groups. @param {Topic} topic @param {number} column */
export function groupRows(topic, column) {
  const [{ column: name, values }, { counts, totals }] = [
    run.summary.groups[column],
    crossing(topic, column),
  ];
  const shown = mainGroups(column);
  const most = largest(shown.map((value) => ratio(counts[value], totals[value])));
  return shown.map((value) =>
    barRow({
      topic,
      key: `group-${column}-${value}`,
      open: () => filterBy({ groups: toggledGroup(name, values[value]) }),
      name: values[value],
      bar: meter(ratio(ratio(counts[value], totals[value]), most)),
      figure: percent(ratio(counts[value], totals[value])),
      pressed: hasGroup(name, values[value]),
    }),
  );
}

/** The topics that a group has clearly more or less of, widest gap first. @param {number} column @param {number} value */
function groupDifferences(column, value) {
  const tested = selection().analysis?.groups[column];
  if (!tested) return [];
  const { counts, totals, differences } = tested;
  return run.topics
    .filter(({ place, isGeneral }) => differences[place][value] && !isGeneral)
    .map((topic) => {
      const own = counts[topic.place];
      const rest = ratio(sum(own) - own[value], sum(totals) - totals[value]);
      return { topic, share: own[value] / totals[value], rest };
    })
    .sort((a, b) => Math.abs(b.share - b.rest) - Math.abs(a.share - a.rest));
}

/** @param {number} column @param {number} value @param {number} most */
function groupCard(column, value, most) {
  const { column: name, values } = run.summary.groups[column];
  const [key, found] = [`card-${column}-${value}`, groupDifferences(column, value)];
  const shown = found.slice(0, MOST_DIFFERENCES);
  const within = { groups: onlyGroup(name, values[value]) };
  /** @param {string} title @param {typeof found} listed */
  const rows = (title, listed) =>
    listed.length > 0 && [
      el("p.note.rows-title", title),
      listed.map((pair) => differenceRow(pair, most, key, within)),
    ];
  const chart = () => [
    rows(
      "More than the rest",
      shown.filter(({ share, rest }) => share > rest),
    ),
    rows(
      "Less than the rest",
      shown.filter(({ share, rest }) => share < rest),
    ),
    found.length > shown.length &&
      el("p.note", `and ${counted(found.length - shown.length, "smaller difference")}`),
  ];
  const size = counted(crossing(null, column).totals[value], "document");
  const open = () => go({ ...CLOSED, ...within, view: "overview" });
  return el(
    "div.card",
    el(
      "div.heading",
      button(".name", key, open, theirs(values[value]), " ", el("span.note", size)),
      pictureButton(`${name}: ${values[value]}, against the rest`, chart),
    ),
    chart(),
  );
}

/** Each topic's share of each of the chosen groups, or else of the main ones. @param {number} column */
function shareTable(column) {
  const { column: name, values } = run.summary.groups[column];
  const shown = chosenValues(column).length ? chosenValues(column) : mainGroups(column);
  const [{ totals }, tested] = [crossing(null, column), selection().analysis?.groups[column]];
  const topics = byCount(run.topics.filter(countOf));
  const isWhole = wholeTables.has(column) || topics.length <= TABLE_ROWS + 4;
  const counts = topics.map((topic) => crossing(topic, column).counts);
  const most = largest(counts.flatMap((row) => shown.map((at) => ratio(row[at], totals[at]))));
  /** @param {Topic} topic @param {number} count @param {number} value */
  const cell = (topic, count, value) => {
    const share = ratio(count, totals[value]);
    const sign = ["▼ ", "", "▲ "][1 + (tested?.differences[topic.place][value] ?? 0)];
    const title = `${number(count)} of ${number(totals[value])} (95% interval ${percentRange(shareInterval(count, totals[value]))})`;
    const open = () => showTopic(topic, { groups: onlyGroup(name, values[value]) });
    const words = sign ? el("strong", sign, percent(share)) : percent(share);
    const key = `cell-${column}-${value}-${topic.id}`;
    return el(
      "td",
      { style: `--depth: ${ratio(share, most)}` },
      button("", key, open, { title, tabindex: sign ? 0 : -1 }, words),
    );
  };
  const head = el(
    "tr",
    el("th", { scope: "col" }, el("span.note", "Topic")),
    shown.map((at) =>
      el("th", { scope: "col" }, theirs(values[at]), el("span.note", number(totals[at]))),
    ),
  );
  const rows = topics.map((topic, at) =>
    el(
      isWhole || at < TABLE_ROWS ? "tr" : "tr.extra",
      el("th", { scope: "row" }, topicLink(topic, `table-${column}`)),
      shown.map((value) => cell(topic, counts[at][value], value)),
    ),
  );
  const showAll = () => {
    wholeTables.add(column);
    redraw();
  };
  return (
    rows.length > 0 &&
    el(
      "div.card.share-table",
      el("table", el("thead", head), el("tbody", rows)),
      !isWhole && moreTopics(`${column}`, topics.length, showAll),
    )
  );
}

/** @param {Summary["groups"][number]} grouping @param {number} column */
function groupingSection({ column: name, values }, column) {
  const found = values.map((_, value) => groupDifferences(column, value));
  const most = largest(found.flat().map(({ share, rest }) => Math.max(share, rest)));
  const differing = range(values.length).filter((value) => found[value].length);
  return el(
    "section.block",
    el("h3.column-name", theirs(name)),
    groupChips(column, "chip"),
    differing.length > 0
      ? el(
          "div.cards",
          differing.map((value) => groupCard(column, value, most)),
        )
      : selection().analysis &&
          chosenValues(column).length !== 1 &&
          el("p.lede", "No group differs clearly from the rest."),
    figure("Share of each group", () => shareTable(column), `Topics by ${name}`),
  );
}

export const groupsView = () => [
  el("h2", "Where groups differ"),
  selection().analysis
    ? el(
        "p.lede",
        "A bar is a topic’s share of the group, and the tick is its share of the other documents. Bars and arrows mark only differences beyond chance.",
      )
    : untestedNote("Differences are tested"),
  run.summary.groups.map(groupingSection),
];
