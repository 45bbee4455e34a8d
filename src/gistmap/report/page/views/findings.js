// What the numbers support, in sentences. A selection in a report gets a plain comparison instead.

import { redraw, showTopic } from "../address.js";
import { button } from "../controls.js";
import { run, topicWithId } from "../data.js";
import { el, present } from "../dom.js";
import { largest, percent, ratio } from "../format.js";
import { figure } from "../picture.js";
import { dot, meter, theirs, tint, untestedNote, width } from "../pieces.js";
import { countOf, selection, shareOf, tallyOf } from "../selection.js";

/** @type {Record<string, string>} */
const KINDS = {
  largest: "Largest",
  complaints: "Complaints",
  praise: "Praise",
  lower: "Costs the most",
  higher: "Helps the most",
  new: "New",
  rising: "Rising",
  falling: "Falling",
  spike: "Spike",
  group: "Groups differ",
  none: "Nothing clear",
};
/** A phone shows this many until it is asked for all, so that the topics are in view too. */
const FIRST_ON_PHONE = 2;
const MOST_COMPARED = 5;
let showsAll = false;

/** The sentence, with each topic that it names as a link. @param {Finding} finding @param {number} at */
function sentence({ text, topics, kind }, at) {
  const list = ["complaints", "praise"].includes(kind) ? kind : "";
  /** @type {Child[]} */
  const pieces = [];
  let rest = text;
  for (const topic of present(topics.map(topicWithId))) {
    const found = rest.indexOf(`“${topic.name}”`);
    if (found < 0) continue;
    const open = () => showTopic(topic, { list });
    const link = button(
      ".named",
      `finding-${at}-${topic.id}`,
      open,
      dot(topic),
      theirs(topic.name),
    );
    pieces.push(rest.slice(0, found), link);
    rest = rest.slice(found + topic.name.length + 2);
  }
  return [...pieces, rest];
}

/** @param {Finding[]} findings */
function findingList(findings) {
  if (!findings.length) return el("p.lede", "These documents are too few for any finding.");
  const ordered = findings.toSorted(
    (a, b) => Number(a.kind === "none") - Number(b.kind === "none"),
  );
  const items = ordered.map((finding, at) =>
    el(
      `li.finding.${finding.kind}`,
      el("span.kind", KINDS[finding.kind]),
      el("p", sentence(finding, at)),
    ),
  );
  const toggle = () => {
    showsAll = !showsAll;
    redraw();
  };
  return [
    el(showsAll ? "ol.findings" : "ol.findings.brief", items),
    items.length > FIRST_ON_PHONE &&
      button(
        ".quiet.phone-only",
        "all-findings",
        toggle,
        showsAll ? "Show fewer" : `Show all ${items.length} findings`,
      ),
  ];
}

/**
 * A topic's share of some documents as a bar, with a tick at its share of the others.
 * @param {{ topic: Topic, share: number, rest: number }} pair
 * @param {number} most
 * @param {string} key
 * @param {Partial<State>} [within] The filters that opening the topic adds.
 */
export const differenceRow = ({ topic, share, rest }, most, key, within) =>
  button(
    ".difference",
    `${key}-${topic.id}`,
    () => showTopic(topic, within),
    { style: tint(topic) },
    el("span.name", theirs(topic.name)),
    el("span.figure", el("strong", percent(share)), ` vs ${percent(rest)}`),
    el(
      "span.pair",
      meter(ratio(share, most)),
      el("span.reach", { style: width(ratio(rest, most)) }, el("span.tick")),
    ),
  );

function comparison() {
  const others = run.answers.length - selection().total;
  const whole = tallyOf(run.answers).size;
  const pairs = run.topics
    .filter((topic) => !topic.isGeneral)
    .map((topic) => {
      const rest = ratio(whole[topic.place] - countOf(topic), others);
      return { topic, share: shareOf(topic), rest };
    })
    .filter(({ share, rest }) => others && share > rest)
    .sort((a, b) => b.share - b.rest - (a.share - a.rest))
    .slice(0, MOST_COMPARED);
  const most = largest(pairs.map(({ share }) => share));
  return (
    pairs.length > 0 && [
      pairs.map((pair) => differenceRow(pair, most, "compared")),
      el(
        "p.note",
        "A bar is the topic’s share here, and the tick its share of the other documents.",
      ),
    ]
  );
}

export function findingsView() {
  const { analysis, isFiltered, total } = selection();
  if (!isFiltered)
    return [
      el("h2", "Findings"),
      findingList(run.summary.analysis.findings),
      run.summary.notes.map((note) => el("p.note.after", { dir: "auto" }, note)),
    ];
  if (!total)
    return [el("h2", "No document matches"), el("p.lede", "Remove a filter to see more.")];
  return [
    el("h2", "In this selection"),
    analysis && findingList(analysis.findings),
    figure("More common here than elsewhere", comparison),
    !analysis && untestedNote("Findings are made"),
  ];
}
