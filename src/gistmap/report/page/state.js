// What the reader has chosen. Filters narrow every count; a focus only points at something.

const NO_FILTERS = { query: "", lasso: null, period: null, group: null };
const state = {
  ...NO_FILTERS,
  view: "map",
  /** `{ kind: "topic" | "parent", id, subtopic }`, `{ kind: "all" }` or null. */
  focus: null,
  doc: null,
};

/** The documents that pass the filters, their `counts` by topic index, and their `total`. */
let selection = null;

const watchers = [];

/** Call `draw` whenever one of these parts of the state is updated. */
function watch(names, draw) {
  watchers.push({ names: names.split(" "), draw });
}

/** Besides the state's own parts, "selection", "topics", "texts" and "theme" can change. */
function notify(...changed) {
  if (changed.some((name) => name in NO_FILTERS || name === "topics")) {
    selection = select(state);
    changed.push("selection");
  }
  for (const { names, draw } of watchers) if (names.some((name) => changed.includes(name))) draw();
}

function update(change) {
  Object.assign(state, change);
  notify(...Object.keys(change));
}

const searching = () => Boolean(state.query.trim() && (texts || !report.text));

function select({ query, lasso, period, group }) {
  const found = searching() && searchFor(query);
  const tests = present([
    found && ((doc) => found[doc]),
    lasso && ((doc) => lasso[doc]),
    period !== null && ((doc) => docs.period[doc] === period + 1),
    group && ((doc) => docs[`group${group.column}`][doc] === group.value),
  ]);
  const chosen = tests.reduce((left, test) => left.filter(test), EVERY_DOC);
  const whole = found || lasso ? null : wholeCounts(period, group);
  const counts = whole ?? tally(chosen, docs.topic, NONE + 1);
  return {
    docs: chosen,
    counts,
    total: sum(counts),
    filtered: tests.length > 0,
    ofSample: SAMPLED && !whole,
  };
}

/** Counts over all documents, sampled or not, where the report's tables have them. */
function wholeCounts(period, group) {
  if (POOLED && (group || period !== null)) return null;
  if (period !== null) return group ? null : report.time.counts.map((row) => row[period]);
  return group ? report.groups[group.column].counts.map((row) => row[group.value]) : SIZES;
}

function tally(chosen, column, length) {
  const counts = Array(length).fill(0);
  for (const doc of chosen) counts[column[doc]]++;
  return counts;
}

/** The topic or parent in focus, if one is. */
function subject() {
  const { kind, id } = state.focus ?? {};
  if (kind === "parent") return parents.find((parent) => parent.id === id);
  return kind === "topic" ? topicById(id) : undefined;
}

/** The selected documents of the topic, subtopic or parent in focus. */
function docsInFocus() {
  if (!subject()) return selection.docs;
  const parts = new Set(subject().parts);
  const { subtopic } = state.focus;
  const inSubtopic = (doc) => subtopic === undefined || docs.subtopic[doc] === subtopic + 1;
  return selection.docs.filter((doc) => parts.has(docs.topic[doc]) && inSubtopic(doc));
}

const focusOn = (focus) => update({ focus, doc: null });
const showTopic = (topic, subtopic) => focusOn({ kind: "topic", id: topic.id, subtopic });
const showParent = (parent) => focusOn({ kind: "parent", id: parent.id });

/** Apply a filter, and list its documents where that hides nothing else. */
function filterBy(change) {
  const active = Object.values(change).some((value) => value !== null && value !== "");
  const roomy = matchMedia("(min-width: 1100px)").matches;
  if (active && roomy && report.text && !state.focus) change.focus = { kind: "all" };
  update({ ...change, doc: null });
  if (!selection.filtered && !active && state.focus?.kind === "all") focusOn(null);
}

const isDark = () => document.documentElement.dataset.theme === "dark";
