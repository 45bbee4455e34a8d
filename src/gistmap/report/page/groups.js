// The view of where each group differs from the rest.

const MOST_DIFFERENCES = 6;
const TABLE_ROWS = 12;
const wholeTables = new Set();
const GROUP_TOTALS = report.groups.map((grouping) => columnTotals(grouping.counts));

const isChosenGroup = (column, value) =>
  state.group?.column === column && state.group.value === value;
const toggleGroup = (column, value) =>
  filterBy({ group: isChosenGroup(column, value) ? null : { column, value } });

function largestGroups(column) {
  const totals = GROUP_TOTALS[column];
  return [...totals.keys()]
    .sort((a, b) => totals[b] - totals[a])
    .slice(0, 10)
    .sort((a, b) => a - b);
}

/** For a topic's panel: its share of each of the largest groups. */
function groupRows(topic, column) {
  const { values, counts } = report.groups[column];
  const totals = GROUP_TOTALS[column];
  const shares = rowOf(counts, topic).map((count, value) => ratio(count, totals[value]));
  const shown = largestGroups(column);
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
    const row = counts[topic.parts[0]];
    const rest = ratio(sum(row) - row[value], report.tabled - size);
    return { topic, share: row[value] / size, rest };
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

/** Until the reader asks for all: the topics that differ in these groups, and the largest. */
function tabledTopics(column, shown) {
  if (printing || wholeTables.has(column) || topics.length <= TABLE_ROWS + 4) return topics;
  const { differences } = report.groups[column];
  const differing = topics.filter(({ parts }) =>
    shown.some((value) => differences[parts[0]][value]),
  );
  return [...new Set([...differing, ...topics])].slice(0, TABLE_ROWS).sort(bySize);
}

/** Each topic's share of each of these groups. */
function shareTable(column, shown) {
  const { values, counts, differences } = report.groups[column];
  const totals = GROUP_TOTALS[column];
  const listed = tabledTopics(column, shown);
  const shares = listed.map((topic) =>
    rowOf(counts, topic).map((count, value) => count / totals[value]),
  );
  const most = largest(shares.flatMap((row) => shown.map((value) => row[value])));
  const heading = (value) => {
    const label = [theirs(values[value]), el("span.note", number(totals[value]))];
    const pressed = { "aria-pressed": isChosenGroup(column, value) };
    const choose = () => toggleGroup(column, value);
    // Chromium leaves buttons out where it repeats a table's head on later pages.
    const content = printing
      ? label
      : button("", `column-${column}-${value}`, choose, pressed, label);
    return el("th", { scope: "col" }, content);
  };
  const cell = ({ parts }, share, value) => {
    const sign = parts.length === 1 && { 1: "▲ ", "-1": "▼ " }[differences[parts[0]][value]];
    return el(
      "td",
      { style: `--depth: ${ratio(share, most)}` },
      sign ? el("strong", sign, percent(share)) : percent(share),
    );
  };
  const row = (topic, at) =>
    el(
      "tr",
      el("th", { scope: "row" }, topicLink(topic)),
      shown.map((value) => cell(topic, shares[at][value], value)),
    );
  const table = el(
    "table",
    el(
      "thead",
      el(
        "tr",
        el("th", { scope: "col" }, el("span.note", "Share of each group")),
        shown.map(heading),
      ),
    ),
    el("tbody", listed.map(row)),
  );
  const showAll = () => {
    wholeTables.add(column);
    notify("view");
  };
  const more =
    listed.length < topics.length &&
    button(".quiet", "more", showAll, `Show all ${topics.length} topics`);
  return el("div.card.share-table", table, more);
}

function groupingSection(grouping, column) {
  const values = [...grouping.values.keys()];
  const found = values.map((value) => groupDifferences(column, value));
  const most = largest(found.flat().map(({ share, rest }) => Math.max(share, rest)));
  const cards = values
    .filter((value) => found[value].length)
    .map((value) => groupCard(column, value, found[value], most));
  const tabled = largestGroups(column);
  const alike = values.filter((value) => !found[value].length && !tabled.includes(value));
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
    cards.length ? el("div.cards", cards) : el("p.lede", "No group differs clearly from the rest."),
    shareTable(column, tabled),
    alike.length > 0 && [el("h4", "Smaller groups with no clear difference"), chips(alike, chip)],
  );
}

const groupsView = () => [
  el("h2", "Where groups differ"),
  el(
    "p.lede",
    report.groups.some(({ differences }) => differences.slice(0, NONE).flat().some(Boolean)) &&
      "A bar is a topic’s share of the group; the tick is its share of all other documents. Bars and arrows mark only differences beyond what chance would give. ",
    POOLED && `These figures are of ${TABLED}. `,
    topics.some((topic) => topic.parts.length > 1) && "Topics merged here are not yet tested.",
  ),
  report.groups.map(groupingSection),
];
