// The topics as they stand after the reader's corrections.
// A topic's `parts` are the indexes, in the report, of the topics merged into it.

const changes = [];
const NO_TOPIC = { id: -1, name: "No topic", keywords: [], subtopics: [], parts: [NONE] };
const SIZES = report.topics.map((topic) => topic.size);
SIZES.push(report.total - sum(SIZES));

/** Largest first. */
let topics = [];
/** Each with its `children`, largest first. */
let parents = [];
/** From a document's topic index to today's topic. */
let topicAt = [];

const topicById = (id) => topics.find((topic) => topic.id === id) ?? NO_TOPIC;
const bySize = (first, second) => second.size - first.size;
const countIn = (counts, topic) => sum(topic.parts.map((part) => counts[part]));

/** From a table with a row for each topic index, the row of a topic that may have been merged. */
const rowOf = (table, topic) =>
  table[0].map((_, column) => sum(topic.parts.map((part) => table[part][column])));
const columnTotals = (table) => table[0].map((_, column) => sum(table.map((row) => row[column])));

function replayChanges() {
  const byTopicId = new Map(report.topics.map((each, at) => [each.id, { ...each, parts: [at] }]));
  for (const change of changes) {
    if (change.op === "rename")
      Object.assign(byTopicId.get(change.topic), { name: change.name, namedByUser: true });
    else {
      const [kept, gone] = change.topics;
      byTopicId.set(kept, merged(byTopicId.get(kept), byTopicId.get(gone)));
      byTopicId.delete(gone);
    }
  }
  topics = [...byTopicId.values()].sort(bySize);
  topicAt = SIZES.map(() => NO_TOPIC);
  for (const topic of topics) for (const part of topic.parts) topicAt[part] = topic;
  parents = gatherParents();
}

function merged(kept, gone) {
  const alternate = (field) =>
    [
      ...new Set(kept[field].flatMap((item, at) => [item, gone[field][at]]).concat(gone[field])),
    ].filter(Boolean);
  return {
    ...kept,
    // As in `gistmap apply`, a name that someone chose outlives one that was generated.
    name: gone.namedByUser && !kept.namedByUser ? gone.name : kept.name,
    namedByUser: kept.namedByUser || gone.namedByUser,
    summary: "",
    size: kept.size + gone.size,
    at: kept.at ?? gone.at,
    parts: [...kept.parts, ...gone.parts],
    subtopics: [...kept.subtopics, ...gone.subtopics].sort(bySize),
    keywords: alternate("keywords").slice(0, Math.max(kept.keywords.length, gone.keywords.length)),
    examples: alternate("examples"),
  };
}

function gatherParents() {
  const found = new Map();
  for (const topic of topics) {
    const parent = found.get(topic.parent) ?? {
      id: topic.parent,
      name: topic.parentName,
      size: 0,
      children: [],
      parts: [],
    };
    parent.children.push(topic);
    parent.parts.push(...topic.parts);
    parent.size += topic.size;
    found.set(parent.id, parent);
  }
  return [...found.values()].sort(bySize);
}

const parentOf = (topic) => parents.find((parent) => parent.id === topic.parent);
/** Whether the parents tell the reader anything. */
const hasHierarchy = () => parents.length > 1 && parents.length < topics.length;

/** No topic, if a merge has joined the runner-up to the document's own. */
function runnerUp(doc) {
  const second = topicAt[docs.second[doc]];
  return second === topicAt[docs.topic[doc]] ? NO_TOPIC : second;
}

const NO_COLOUR = report.palette.light.length - 1;
const colourOf = (topic) => topic.colour ?? NO_COLOUR;
const tint = (topic) => `--tint: var(--colour-${colourOf(topic)})`;
const dot = (topic) => el("span.dot", { style: tint(topic) });

replayChanges();
