// Moving and coding one document, or all in a list.

import { button, iconButton } from "../../report/page/controls.js";
import { run, topicsOf } from "../../report/page/data.js";
import { el, present } from "../../report/page/dom.js";
import { counted, number } from "../../report/page/format.js";
import { pickTopic } from "./picker.js";
import { edit, known, reported } from "./store.js";
import { addCode, nodesAt } from "./topics.js";

const MOST_EXAMPLES = 20;

/** As the server knows them. One alone goes by its id, which the history then shows. @param {number[]} docs */
function namesOf(docs) {
  const ids = run.texts?.id ?? [];
  const isSure = docs.length === 1 && !run.isSampled && !ids[docs[0]].trim().startsWith("row:");
  if (isSure && ids.filter((id) => id.trim() === ids[docs[0]].trim()).length === 1)
    return [ids[docs[0]]];
  return docs.map((doc) => `row:${run.docs.row[doc]}`);
}

/**
 * The changes that can be made to some documents, as they are now. A dialog may stay open while
 * the run changes.
 * @param {number[]} docs
 */
export function changesTo(docs) {
  const [names, seen] = [namesOf(docs), known.versions];
  /** @param {Change} change */
  const toEach = (change) => names.map((document) => ({ ...change, document }));
  /** @param {Topic} topic @param {boolean} remove */
  const coding = (topic, remove) => toEach({ op: "code", topic: topic.id, remove });
  return {
    names,
    move: (/** @type {Topic} */ topic) => edit(toEach({ op: "move", topic: topic.id }), seen),
    add: (/** @type {Topic} */ topic) => edit(coding(topic, false), seen),
    remove: (/** @type {Topic} */ topic) => edit(coding(topic, true), seen),
    replace: (/** @type {Topic} */ old, /** @type {Topic} */ topic) =>
      edit([...coding(old, true), ...coding(topic, false)], seen),
  };
}

/** @param {number[]} docs */
const these = (docs) => (docs.length > 1 ? counted(docs.length, "document") : "this document");

/** With mentions, a move is from one of a document's topics. @param {number[]} docs @param {Topic} [from] */
export function move(docs, from) {
  const changes = changesTo(docs);
  const old = run.summary.hasMentions && from !== run.none ? from : undefined;
  const toNone = {
    label: "No topic",
    act: () => (old ? changes.remove(old) : changes.move(run.none)),
  };
  pickTopic({
    title: `Move ${these(docs)} ${old ? `from “${old.name}” ` : ""}to…`,
    hint: run.summary.hasMentions && !old ? "It takes the place of the main topic." : "",
    topics: run.topics.filter((topic) => topic !== old),
    rarer: nodesAt("subtopic"),
    choose: (topic) => (old ? changes.replace(old, topic) : changes.move(topic)),
    others: (typed) => (typed ? [] : [toNone]),
  });
}

/** @param {number[]} docs */
export function addTopic(docs) {
  const changes = changesTo(docs);
  pickTopic({
    title: `Add a topic to ${these(docs)}`,
    hint: docs.length <= MOST_EXAMPLES ? "Type a new name to make a code from this." : "",
    topics: run.topics,
    rarer: nodesAt("subtopic"),
    choose: changes.add,
    others: (typed) =>
      present([
        typed &&
          docs.length <= MOST_EXAMPLES && {
            label: `A new code, “${typed}”`,
            act: () => void setTimeout(() => addCode(typed, changes.names)),
          },
      ]),
  });
}

/** @param {number} doc */
export const documentActions = (doc) =>
  el(
    "div.actions",
    !run.summary.hasMentions && button(".quiet", "move", () => move([doc]), "Move"),
    button(".quiet", "code", () => addTopic([doc]), "Add a topic"),
  );

/** @param {number} doc @param {Topic} topic */
export const mentionActions = (doc, topic) => [
  run.summary.hasMentions &&
    button(
      ".quiet",
      `move-${topic.id}`,
      () => move([doc], topic),
      { "aria-label": `Move from ${topic.name}` },
      "Move",
    ),
  (run.summary.hasMentions || topicsOf(doc).length > 1) &&
    iconButton("close", `Remove ${topic.name}`, () => reported(changesTo([doc]).remove(topic))),
];

/** @param {number[]} listed @param {Topic} [topic] */
export function listActions(listed, topic) {
  const docs = listed.filter((doc) => run.docs.status[doc] < 2);
  const all = `${run.isSampled ? "these" : "all"} ${number(docs.length)}`;
  return (
    docs.length > 0 && [
      button(".quiet", "move-all", () => move(docs, topic), `Move ${all}`),
      button(".quiet", "code-all", () => addTopic(docs), `Add a topic to ${all}`),
    ]
  );
}
