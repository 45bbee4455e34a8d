// Small pieces that several views share: names, badges, bars and what is being shown.

import { NO_FILTERS, filterBy, showTopic } from "./address.js";
import { button } from "./controls.js";
import { run } from "./data.js";
import { el, present } from "./dom.js";
import { counted, number, ratio } from "./format.js";
import { host } from "./host.js";
import { icon } from "./icons.js";
import { activeFilters, selection } from "./selection.js";

/** Users' text keeps its own direction, and its language picks the right Han glyphs. */
export const inTheirScript = () => ({ dir: "auto", lang: run.summary.language.split("+")[0] });
/** @param {string} text */
export const theirs = (text) => el("bdi", inTheirScript(), text);

/** @param {Topic} topic */
export const colourOf = (topic) => topic.colour ?? run.summary.palette.light.length - 1;
/** @param {Topic} topic */
export const tint = (topic) => `--tint: var(--colour-${colourOf(topic)})`;
/** @param {Topic} topic */
export const dot = (topic) => el("span.dot", { style: tint(topic) });

/** @param {Topic} topic @param {string} where Tells this link from others to the same topic. */
export const topicLink = (topic, where) =>
  button(
    ".topic-link",
    `${where}-${topic.id}`,
    () => showTopic(topic),
    dot(topic),
    theirs(topic.name),
  );

/** @param {Child[]} items */
export const chips = (items) => items.length > 0 && el("div.chips", items);
/** @param {string[]} words */
export const wordChips = (words) => chips(words.map((word) => el("span.chip", theirs(word))));

/** @param {number} share */
export const width = (share) => `width: ${100 * Math.min(share, 1)}%`;
/** @param {number} share */
export const meter = (share) => el("span.meter", el("span", { style: width(share) }));

/**
 * A bar as long as a topic's count against `most`. With mentions it divides into complaints,
 * neutral mentions and praise.
 * @param {Topic} topic
 * @param {number} most
 */
export function sizeMeter(topic, most) {
  const { size, negative, positive } = selection().tally;
  const [count, low, high] = [size, negative, positive].map((counts) => counts[topic.place]);
  if (!run.summary.hasMentions) return meter(ratio(count, most));
  const tones = Object.entries({ complaint: low, neutral: count - low - high, praise: high });
  const pieces = tones.map(
    ([tone, part]) => part > 0 && el(`span.${tone}`, { style: `flex: ${part}` }),
  );
  return el("span.meter", el("span.tones", { style: width(ratio(count, most)) }, pieces));
}

/**
 * Ends a list of topics that is cut short: with a button on the screen, and a note in a picture.
 * @param {string} key
 * @param {number} count
 * @param {() => unknown} showAll
 */
export const moreTopics = (key, count, showAll) => [
  button(".quiet", `more-${key}`, showAll, `Show all ${count} topics`),
  el("p.note.after.pictured", `These are the first of ${count} topics.`),
];

export const toneLegend = () =>
  run.summary.hasMentions &&
  el(
    "p.legend",
    Object.entries({ complaint: "Complaints", neutral: "Neutral", praise: "Praise" }).map(
      ([tone, label]) => el("span", el(`span.swatch.${tone}`), label),
    ),
  );

/** How a topic changes among the selected documents, if that was tested and it does. @param {Topic} topic */
export function changeOf(topic) {
  const verdict = run.topics.includes(topic) && selection().analysis?.trends?.verdicts[topic.place];
  return verdict && verdict !== "steady" && verdict !== "unclear" ? verdict : null;
}

/** @param {Topic} topic */
export function trendBadge(topic) {
  const change = changeOf(topic);
  return change && el(`span.badge.${change}`, icon(change), change);
}

/** Why documents have no topic, as short phrases. */
export function leftOut() {
  const { empty, unreadable } = run.summary;
  return present([
    empty && `${number(empty)} empty`,
    unreadable && `${number(unreadable)} unreadable`,
  ]);
}

/** Such as "All 322 documents" or "58 of 316 documents". */
export function scopeCount() {
  const { isFiltered, total } = selection();
  if (!isFiltered) return `All ${counted(total, "document")}`;
  const noun = run.isSampled ? "sampled document" : "document";
  return `${number(total)} of ${counted(run.answers.length, noun)}`;
}

/** The count and every filter, for paper and pictures. */
export const scopeLine = () =>
  [scopeCount(), ...activeFilters().map(({ label }) => label)].join(" · ");

/** Says why a selection lacks something that takes a test. @param {string} what Such as "Trends are tested". */
export const untestedNote = (what) =>
  host.isApp
    ? el("p.lede", "Testing the selection…")
    : el(
        "p.lede",
        `${what} on all documents, or on any selection in the gistmap app. `,
        button(".link", `unfilter-${what}`, () => filterBy(NO_FILTERS), "Clear the filters"),
      );
