// The edits of a parent, topic or subtopic, and of the tree as a whole.

import { CLOSED, go, showTopic } from "../../report/page/address.js";
import { button, openMenu } from "../../report/page/controls.js";
import { run, topicWithId } from "../../report/page/data.js";
import { el, present } from "../../report/page/dom.js";
import { icon } from "../../report/page/icons.js";
import { nearbyTopics } from "../../report/page/panel/topic.js";
import { field, formDialog, textInput } from "./fields.js";
import { pickTopic } from "./picker.js";
import { edit, reported } from "./store.js";

const LONGEST_NAME = 200;

/** @param {Topic["level"]} level */
export const nodesAt = (level) =>
  run.nodes.filter((node) => node.level === level && node !== run.none);

/** Make a change, and then open a node: this one if it is still there, else the one it became. @param {Change} change @param {Topic | null} shown */
async function editAndShow(change, shown) {
  const before = new Set(run.nodes.map(({ id }) => id));
  await edit([change]);
  const made = run.nodes.filter(({ id }) => !before.has(id));
  const next = shown
    ? (topicWithId(shown.id) ?? made.find(({ name }) => name.startsWith(shown.name)))
    : made[0];
  if (next) showTopic(next);
  else go(CLOSED);
}

/** @param {Topic} topic */
function rename(topic) {
  const name = textInput({ value: topic.name, maxlength: LONGEST_NAME });
  formDialog(`Rename “${topic.name}”`, field("Name", name), "Rename", () =>
    edit([{ op: "rename", topic: topic.id, name: name.value }]),
  );
}

/** The likeliest first. @param {Topic} topic */
function peersOf(topic) {
  const siblings = topic.parent?.children ?? [];
  // With mentions, nearby topics are those raised together, which need not be alike.
  const alike = topic.level === "topic" && !run.summary.hasMentions ? nearbyTopics(topic) : [];
  const rest = topic.level === "subtopic" ? [] : nodesAt(topic.level);
  const peers = [...alike, ...siblings, ...rest].filter(({ level }) => level === topic.level);
  return [...new Set(peers)].filter(
    (other) => !other.path.includes(topic) && !topic.path.includes(other),
  );
}

/** @param {Topic} topic */
const merge = (topic) =>
  pickTopic({
    title: `Merge “${topic.name}” into…`,
    topics: peersOf(topic),
    choose: (other) => editAndShow({ op: "merge", topics: [other.id, topic.id] }, other),
  });

/** @param {Topic} topic */
function split(topic) {
  const parts = el("input", { type: "number", value: 2, min: 2, required: true });
  const hint = "The largest part keeps this topic’s place.";
  formDialog(`Split “${topic.name}”`, field("Number of parts", parts, hint), "Split", () =>
    editAndShow({ op: "split", topic: topic.id, k: parts.valueAsNumber }, topic),
  );
}

/** @param {Topic} topic */
function regroup(topic) {
  /** @param {number | string} parent */
  const under = (parent) => editAndShow({ op: "regroup", topic: topic.id, parent }, topic);
  const alone = topic.level === "subtopic" ? "Make it a topic of its own" : "Let it stand alone";
  pickTopic({
    title: `Put “${topic.name}” under…`,
    hint: "Under a topic, it becomes a subtopic. Type a new name to make a parent.",
    topics: [...nodesAt("parent"), ...run.topics].filter(
      (other) => other !== topic.parent && !other.path.includes(topic),
    ),
    choose: (other) => under(other.id),
    others: (typed) =>
      present([
        typed && { label: `A new parent, “${typed}”`, act: () => under(typed) },
        !typed && topic.parent && { label: alone, act: () => under(-1) },
      ]),
  });
}

/** @param {Topic} topic */
function drop(topic) {
  const warning =
    "Its documents lose this topic, and so will later ones like them. You can undo this.";
  formDialog(`Drop “${topic.name}”?`, el("p.lede", warning), "Drop", async () => {
    await edit([{ op: "drop", topic: topic.id }]);
    go(CLOSED);
  });
}

/** @param {Topic} topic */
export function topicActions(topic) {
  /** @param {string} label @param {(topic: Topic) => unknown} act */
  const action = (label, act) => button(".quiet", `edit-${label}`, () => act(topic), label);
  return el(
    "div.actions",
    action("Rename", rename),
    peersOf(topic).length > 0 && action("Merge", merge),
    action("Split", split),
    topic.level !== "parent" && action("Regroup", regroup),
    action("Drop", drop),
  );
}

/** @param {string} [typed] @param {string[]} [examples] Documents that have it. */
export function addCode(typed = "", examples = []) {
  const [name, description] = [textInput({ value: typed, maxlength: LONGEST_NAME }), textInput()];
  const fields = [
    field("Name", name),
    field("Description", description, "What it covers, or some keywords. This helps to find it."),
  ];
  formDialog("Add a code", fields, "Add and find it", () =>
    editAndShow({ op: "add", name: name.value, description: description.value, examples }, null),
  );
}

/** @param {string} to */
const changeDetail = (to) => reported(edit([{ op: "detail", to }]).then(() => go(CLOSED)));

/** @type {Choice[]} */
const TREE_EDITS = [
  { label: "Add a code", hint: "A topic of your own, found in all texts", act: () => addCode() },
  {
    label: "Broader topics",
    hint: "Parents become the topics",
    act: () => changeDetail("broader"),
  },
  { label: "Finer topics", hint: "Subtopics become the topics", act: () => changeDetail("finer") },
  {
    label: "Learn from corrections",
    hint: "Code similar documents as you did",
    act: () => reported(edit([{ op: "learn" }])),
  },
];

export const treeActions = () =>
  button(
    ".quiet",
    "edit-tree",
    (event) => openMenu(event, TREE_EDITS),
    { "aria-haspopup": "menu" },
    "Edit",
    icon("down"),
  );
