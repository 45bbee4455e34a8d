// Going through the doubtful documents, the least sure first, with one key for each verdict.

import { redraw, state } from "../../report/page/address.js";
import { button } from "../../report/page/controls.js";
import { nodeAt, run, topicOf } from "../../report/page/data.js";
import { el, present } from "../../report/page/dom.js";
import { counted, percent } from "../../report/page/format.js";
import { fullText } from "../../report/page/panel/document.js";
import { theirs, topicLink } from "../../report/page/pieces.js";
import { openTopic, pointsIn } from "../../report/page/selection.js";
import { changesTo, move } from "./documents.js";
import { known, reported, travel } from "./store.js";

/** In thousandths. A topic from this confidence up is not in doubt. */
const SURE = 600;

/** @typedef {{ key: string, doc: number, topic: Topic, confidence: number }} Doubt */

/** The keys of those that were skipped, in order. A verdict takes one off the list by itself. @type {string[]} */
const skipped = [];
let isDeciding = false;

/** Each selected document with each topic of which even its surest mention is in doubt. @returns {Doubt[]} */
function doubts() {
  /** @type {Map<string, Doubt>} */
  const surest = new Map();
  for (const point of pointsIn(openTopic())) {
    const [doc, topic] = [run.points.doc[point], topicOf(nodeAt(point))];
    const [key, confidence] = [`${run.docs.row[doc]} ${topic.id}`, run.points.confidence[point]];
    if (!topic.isGeneral && confidence >= (surest.get(key)?.confidence ?? 0))
      surest.set(key, { key, doc, topic, confidence });
  }
  const passed = new Set(skipped);
  return [...surest.values()]
    .filter(({ key, confidence }) => confidence < SURE && !passed.has(key))
    .sort((a, b) => a.confidence - b.confidence);
}

/** A second key press must not decide a document that the reader has not seen. @param {() => Promise<unknown>} work */
const deciding = (work) => async () => {
  if (isDeciding) return;
  isDeciding = true;
  await reported(work());
  isDeciding = false;
};

/** @param {Doubt} [doubt] */
function verdicts(doubt) {
  const back = () => {
    skipped.pop();
    redraw();
  };
  const retreats = present([
    skipped.length > 0 && { key: "b", label: "Back to the last skipped", act: back },
    known.done.length > 0 && { key: "u", label: "Undo", act: deciding(() => travel(-1)) },
  ]);
  if (!doubt) return retreats;
  const [{ doc, topic, key }, { hasMentions }] = [doubt, run.summary];
  const [changes, second] = [() => changesTo([doc]), run.nodes[run.docs.second[doc]]];
  const skip = () => {
    skipped.push(key);
    redraw();
  };
  const keep = () => (hasMentions ? changes().add(topic) : changes().move(topic));
  const reject = () => (hasMentions ? changes().remove(topic) : changes().move(run.none));
  return present([
    { key: "y", label: "Yes, keep it", act: deciding(keep) },
    !hasMentions &&
      ![run.none, topic].includes(second) && {
        key: "r",
        label: ["Runner-up: ", theirs(second.name)],
        act: deciding(() => changes().move(second)),
      },
    { key: "m", label: "Move to…", act: () => isDeciding || move([doc], topic) },
    { key: "n", label: hasMentions ? "No, remove it" : "No topic", act: deciding(reject) },
    { key: "s", label: "Skip", act: skip },
    ...retreats,
  ]);
}

function build() {
  const left = doubts();
  const [doubt, scope] = [left.at(0), state.topic === null ? "" : " in the open topic"];
  const buttons = verdicts(doubt).map(({ key, label, act }) =>
    button(
      ".quiet",
      `verdict-${key}`,
      act,
      { "aria-keyshortcuts": key },
      el("kbd", key.toUpperCase()),
      el("span", label),
    ),
  );
  const actions = el("div.actions.verdicts", buttons);
  if (!doubt) return [el("h2", `Nothing is left in doubt${scope}`), actions];
  const { doc, topic, confidence } = doubt;
  const noun = run.summary.hasMentions ? "mention" : "document";
  return [
    el("h2", `${counted(left.length, `doubtful ${noun}`)}${scope}`),
    el("p.lede", "The least sure come first. Each verdict is saved at once."),
    el(
      "div.card",
      { "aria-live": "polite" },
      el("p.question", "Is this about ", topicLink(topic, "review"), "?"),
      el(
        "p.note",
        "Document ",
        theirs(run.texts?.id[doc] ?? ""),
        ` · ${percent(confidence / 1000)} confident`,
      ),
      actions,
      fullText(doc, topic),
    ),
  ];
}

/** @param {KeyboardEvent} event */
function onKey({ key, repeat }) {
  const verdict =
    /^[a-z]$/i.test(key) && verdicts(doubts().at(0)).find((it) => it.key === key.toLowerCase());
  if (verdict && !repeat) verdict.act();
  return Boolean(verdict);
}

/** @returns {View} */
export const reviewView = () => ({ id: "review", label: "Review", build, onKey });
