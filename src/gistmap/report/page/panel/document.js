// One document, with the reasons for its topics.

import { state } from "../address.js";
import { factList, section } from "../controls.js";
import { confidenceIn, nodeAt, pointsOf, run, spanOf, topicOf, topicsOf } from "../data.js";
import { byId, el } from "../dom.js";
import { number, percent } from "../format.js";
import { host } from "../host.js";
import { inTheirScript, theirs, topicLink, wordChips } from "../pieces.js";
import { marked, searchPatterns, wordPattern } from "../search.js";
import { openTopic } from "../selection.js";
import { TONES, statusWords, unpacking } from "./listing.js";
import { typicalWords } from "./reasons.js";

const LONGEST_MARKED = 300_000;

/** @param {number} doc */
const mentionsOf = (doc) => pointsOf(doc).filter((point) => nodeAt(point) !== run.none);

/**
 * The text, with each mention underlined in its tone and followed by its topics.
 * @param {number} doc
 * @param {string} text
 * @param {RegExp[]} patterns
 * @param {Topic} [stressed] The mentions of this topic stand out.
 */
function withMentions(doc, text, patterns, stressed) {
  const byPart = Map.groupBy(mentionsOf(doc), (point) => run.points.start[point]);
  /** @type {Child[]} */
  const pieces = [];
  let done = 0;
  for (const [, points] of [...byPart].sort(([a], [b]) => a - b)) {
    const [start, end] = spanOf(points[0], text);
    if (end <= done || start >= text.length) continue;
    const isStressed = points.some((point) => stressed && nodeAt(point).path.includes(stressed));
    const isHit = points.includes(run.docs.first[doc] + (state.part ?? -1)) && state.part !== null;
    const tone = TONES[run.points.tone[points[0]]];
    const names = points.map((point) => topicOf(nodeAt(point)).name).join(", ");
    pieces.push(
      marked(text.slice(done, start), patterns),
      el(
        `span.mention.${tone}${isStressed ? ".stressed" : ""}${isHit ? ".hit" : ""}`,
        { "data-topics": names, title: `${names}: ${tone}` },
        el("span", marked(text.slice(Math.max(start, done), end), patterns)),
      ),
    );
    done = end;
  }
  return [...pieces, marked(text.slice(done), patterns)];
}

/** The words that speak for a topic. With mentions, the quotes do that. @param {number} doc @param {Topic} topic */
const reasonsFor = (doc, topic) =>
  run.summary.hasMentions || topic === run.none ? [] : typicalWords(doc, topic);

/** A document's text, marked to show why it has a topic. @param {number} doc @param {Topic} [topic] */
export function fullText(doc, topic) {
  const whole = run.texts?.text[doc] ?? "";
  const [text, found] = [whole.slice(0, LONGEST_MARKED), searchPatterns(state.query)];
  const reasons = topic ? reasonsFor(doc, topic).map((word) => wordPattern(word)) : [];
  const body = run.summary.hasMentions
    ? withMentions(doc, text, found, topic)
    : marked(text, found.length ? found : reasons);
  const attributes = { ...inTheirScript(), tabindex: 0, role: "article", "data-key": "text" };
  return whole && el("div.full-text", attributes, body, whole.slice(LONGEST_MARKED));
}

/** Scroll each long text that was just drawn to its search hit, or else to its reason. */
export function showHit() {
  for (const box of byId("app").querySelectorAll(".full-text:not([data-shown])")) {
    const hits = [state.query.trim() ? "mark" : ".hit", ".hit", ".stressed", "mark"];
    const hit = hits.map((selector) => box.querySelector(selector)).find(Boolean);
    const frame = box.getBoundingClientRect();
    const { top = 0, bottom = 0 } = hit?.getBoundingClientRect() ?? {};
    if (hit && bottom > frame.bottom - 40) box.scrollTop = top - frame.top - frame.height / 3;
    box.toggleAttribute("data-shown", true);
  }
}

/** @param {number} doc @param {Topic} topic */
function topicItem(doc, topic) {
  const own = mentionsOf(doc).filter((point) => nodeAt(point).path.includes(topic));
  const tones = new Set(own.map((point) => TONES[run.points.tone[point]]));
  const confidence = confidenceIn(doc, topic);
  return el(
    "li",
    topicLink(topic, "of-document"),
    run.summary.hasMentions && [...tones].map((tone) => el(`span.tone.${tone}`, tone)),
    confidence > 0 && el("span.note", { title: "Confidence" }, percent(confidence)),
    host.mentionActions(doc, topic),
  );
}

/** @param {number} doc @param {Topic} topic */
function whyHere(doc, topic) {
  if (run.summary.hasMentions || topic === run.none) return null;
  const none =
    "None of its words is typical of this topic. It is nearest to it as a whole, or was moved here.";
  const words = reasonsFor(doc, topic);
  return section(
    "Why it is here",
    words.length
      ? [
          wordChips(words),
          el("p.note.after", "These words are common in this topic and rare elsewhere."),
        ]
      : el("p.note", none),
  );
}

/** @param {number} doc */
export function documentView(doc) {
  const { texts, summary, nodes, docs, none } = run;
  if (!texts) return unpacking();
  const [topics, main, second] = [topicsOf(doc), nodes[docs.topic[doc]], nodes[docs.second[doc]]];
  const leaf = pointsOf(doc).map(nodeAt)[0];
  const hasOne = !summary.hasMentions && topics.length < 2;
  /** @type {[Child, Child][]} */
  const facts = [
    ["Subtopic", hasOne && leaf?.level === "subtopic" && topicLink(leaf, "subtopic")],
    [
      main === none ? "Nearest" : "Runner-up",
      hasOne && second !== none && topicLink(second, "second"),
    ],
    ...texts.cells.map(
      (cells, at) =>
        /** @type {[Child, Child]} */ ([
          theirs(summary.text?.cells[at] ?? ""),
          cells[doc] && theirs(cells[doc]),
        ]),
    ),
  ];
  const topicList = topics.length
    ? el(
        "ul.own-topics",
        topics.map((topic) => topicItem(doc, topic)),
      )
    : el("p.size-line", statusWords(doc));
  const text = [
    fullText(doc, summary.hasMentions ? openTopic() : main),
    docs.shortened[doc] &&
      el("p.note.after", `The page holds the first ${number(summary.text?.kept ?? 0)} characters.`),
  ];
  const editing = docs.status[doc] < 2 && host.documentActions(doc);
  return [
    el("h2.doc-title", { tabindex: -1, "data-key": "title" }, "Document ", theirs(texts.id[doc])),
    // The quotes are the reasons for mentions, so their text comes first.
    summary.hasMentions
      ? [text, topicList, editing]
      : [topicList, editing, whyHere(doc, main), text],
    factList(facts),
  ];
}
