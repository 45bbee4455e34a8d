// The view of where each group differs from the rest.

const MOST_DIFFERENCES = 6;
const GROUP_TOTALS = report.groups.map((grouping) => columnTotals(grouping.counts));

const isChosenGroup = (column, value) =>
  state.group?.column === column && state.group.value === value;
const toggleGroup = (column, value) =>
  filterBy({ group: isChosenGroup(column, value) ? null : { column, value } });

/** For a topic's panel: its share of each of the largest groups. */
function groupRows(topic, column) {
  const { values, counts } = report.groups[column];
  const totals = GROUP_TOTALS[column];
  const shares = rowOf(counts, topic).map((count, value) => ratio(count, totals[value]));
  const shown = [...values.keys()]
    .sort((a, b) => totals[b] - totals[a])
    .slice(0, 12)
    .sort((a, b) => a - b);
  const most = largest(shown.map((value) => shares[value]));
  return shown.map((value) =>
    barRow({
      key: `group-${column}-${value}`,
      open: () => toggleGroup(column, value),
      name: values[value],
      figure: percent(shares[value]),
      share: ratio(shares[value], most),
      topic,
      pressed: isChosenGroup(column, value),
    }),
  );
}

/** The topics that a group has clearly more or less of, widest gap first. */
function groupDifferences(column, value) {
  const { counts, differences } = report.groups[column];
  const size = GROUP_TOTALS[column][value];
  const compare = (topic) => {
    const count = counts[topic.parts[0]][value];
    return { topic, share: count / size, rest: ratio(topic.size - count, report.total - size) };
  };
  const gap = ({ share, rest }) => Math.abs(share - rest);
  const clear = topics.filter(({ parts }) => parts.length === 1 && differences[parts[0]][value]);
  return clear.map(compare).sort((a, b) => gap(b) - gap(a));
}

function differenceRow({ topic, share, rest }, most, key) {
  return button(
    ".difference",
    `${key}-${topic.id}`,
    () => showTopic(topic),
    { style: tint(topic) },
    el("span.name", theirs(topic.name)),
    el("span.figure", el("strong", percent(share)), ` vs ${percent(rest)}`),
    el(
      "span.pair",
      meter(share / most),
      el("span.tick", { style: `left: ${(100 * rest) / most}%` }),
    ),
  );
}

function groupCard(column, value, found, most) {
  const key = `card-${column}-${value}`;
  const shown = found.slice(0, MOST_DIFFERENCES);
  const rows = (title, listed) =>
    listed.length > 0 && [el("h4", title), listed.map((each) => differenceRow(each, most, key))];
  const heading = button(
    ".group-name",
    key,
    () => toggleGroup(column, value),
    { "aria-pressed": isChosenGroup(column, value), title: "Select this group’s documents" },
    el("span.name", theirs(report.groups[column].values[value])),
    el("span.note", counted(GROUP_TOTALS[column][value], "document")),
  );
  return el(
    "div.card",
    heading,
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
  );
}

function groupingSection(grouping, column) {
  const values = [...grouping.values.keys()];
  const found = values.map((value) => groupDifferences(column, value));
  const most = largest(found.flat().map(({ share, rest }) => Math.max(share, rest)));
  const cards = values
    .filter((value) => found[value].length)
    .map((value) => groupCard(column, value, found[value], most));
  const alike = values.filter((value) => !found[value].length);
  const chip = (value) =>
    button(
      ".chip",
      `chip-${column}-${value}`,
      () => toggleGroup(column, value),
      { "aria-pressed": isChosenGroup(column, value) },
      theirs(grouping.values[value]),
      el("span.note", number(GROUP_TOTALS[column][value])),
    );
  return section(
    ["By ", theirs(grouping.column)],
    cards.length > 0 && el("div.cards", cards),
    alike.length > 0 && [el("h4", "No clear difference from the rest"), chips(alike, chip)],
  );
}

const groupsView = () => [
  el("h2", "Where groups differ"),
  el(
    "p.lede",
    "A bar is a topic’s share of the group; the tick is its share of all other documents. ",
    "Only differences beyond what chance would give are listed. ",
    topics.some((topic) => topic.parts.length > 1) && "Topics merged here are not yet tested.",
  ),
  report.groups.map(groupingSection),
];
