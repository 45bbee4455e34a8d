// The view of what goes with higher and lower scores.

import { redraw, showTopic } from "../address.js";
import { button, factList, section, switcher } from "../controls.js";
import { run } from "../data.js";
import { el, present } from "../dom.js";
import { clamp, counted, decimal, largest, number } from "../format.js";
import { figure } from "../picture.js";
import { moreTopics, theirs, untestedNote } from "../pieces.js";
import { selection } from "../selection.js";

const FIRST_ROWS = 8;
/** @type {Record<EffectKind, string>} */
const KINDS = { complaint: "Complaints", praise: "Praise", mention: "Any mention" };
let chosenColumn = "";
/** The charts that the reader has asked to see whole. */
const wholeCharts = new Set();

/** Enough for two digits of the largest effect. @param {Scores} scores */
function decimalsOf({ effects }) {
  const top = largest(
    Object.values(effects).flatMap(({ effect }) => effect.map((it) => Math.abs(it ?? 0))),
  );
  return clamp(Math.ceil(1.5 - Math.log10(top || 1)), 0, 6);
}

/** @param {Effects} effects @param {number} at @param {number} decimals */
const effectFigures = ({ effect, low, high }, at, decimals) => [
  el("strong", decimal(effect[at] ?? 0, decimals, true)),
  el("span.note", ` ${decimal(low[at], decimals)} to ${decimal(high[at], decimals)}`),
];

/** @param {Effects} effects @param {number} at */
const wayOf = ({ difference }, at) => ["lower", "unclear", "higher"][1 + difference[at]];

/**
 * Each topic's effect as a dot on its interval, in the order of their impact.
 * @param {Scores} scores
 * @param {EffectKind} kind
 */
function effectChart(scores, kind) {
  const effects = scores.effects[kind];
  if (!effects) return null;
  const [decimals, key] = [decimalsOf(scores), `${scores.column}-${kind}`];
  const sign = kind === "praise" ? -1 : 1;
  const topics = run.topics
    .filter(({ place, isGeneral }) => effects.effect[place] !== null && !isGeneral)
    .sort((a, b) => sign * (effects.impact[a.place] - effects.impact[b.place]));
  const isWhole = wholeCharts.has(key) || kind === "mention" || topics.length <= FIRST_ROWS + 2;
  // Rows that are out of sight, or unclear, may have intervals that would flatten all others.
  const clear = topics.filter(({ place }) => effects.difference[place]);
  const places = (clear.length > 2 ? clear : topics).map(({ place }) => place);
  const least = -largest(places.map((at) => -effects.low[at]));
  const most = largest(places.map((at) => effects.high[at]));
  const margin = 0.12 * (most - least);
  /** @param {number} value */
  const across = (value) =>
    clamp((100 * (value - least + margin)) / (most - least + 2 * margin), 0, 100);
  /** @param {Topic} topic @param {number} rank */
  const row = (topic, rank) => {
    const at = topic.place;
    const [low, high] = [across(effects.low[at]), across(effects.high[at])];
    const list = { complaint: "complaints", praise: "praise", mention: "" }[kind];
    return button(
      `.effect-row.${wayOf(effects, at)}${isWhole || rank < FIRST_ROWS ? "" : ".extra"}`,
      `effect-${key}-${topic.id}`,
      () => showTopic(topic, { list }),
      el("span.name", theirs(topic.name)),
      el("span.figure.base", number(effects.documents[at])),
      el("span.figure.mean", effects.mean[at] !== null && decimal(effects.mean[at], decimals)),
      el(
        "span.forest",
        el("span.zero", { style: `left: ${across(0)}%` }),
        el("span.interval", { style: `left: ${low}%; width: ${high - low}%` }),
        el("span.estimate", { style: `left: ${across(effects.effect[at] ?? 0)}%` }),
      ),
      el("span.effect", effectFigures(effects, at, decimals)),
      el("span.figure.impact", decimal(effects.impact[at], decimals, true)),
    );
  };
  const showAll = () => {
    wholeCharts.add(key);
    redraw();
  };
  const head = el(
    "div.effect-row.effect-head",
    el("span.name", "Topic"),
    el("span.figure.base", "Documents"),
    el("span.figure.mean", "Mean"),
    el("span.forest"),
    el("span.effect", "Effect, 95% interval"),
    el("span.figure.impact", "Impact"),
  );
  return (
    topics.length > 0 &&
    el(
      "div.card.effects",
      head,
      topics.map(row),
      !isWhole && moreTopics(key, topics.length, showAll),
    )
  );
}

/** For a topic's panel: its effect on each score. @param {Topic} topic */
export function scoreFacts(topic) {
  const every = (run.topics.includes(topic) && selection().analysis?.scores) || [];
  return every.map((scores) => {
    const [at, decimals] = [topic.place, decimalsOf(scores)];
    const mean = scores.effects.mention?.mean[at];
    const effects = /** @type {[EffectKind, Effects][]} */ (Object.entries(scores.effects))
      .filter(([, own]) => own.effect[at] !== null)
      .map(([kind, own]) => {
        const figures = el(`span.effect.${wayOf(own, at)}`, effectFigures(own, at, decimals));
        return /** @type {[Child, Child]} */ ([
          run.summary.hasMentions ? KINDS[kind] : "Effect",
          figures,
        ]);
      });
    const against = el("span.note", ` against ${decimal(scores.mean ?? 0, decimals)} in all`);
    return section(
      theirs(scores.column),
      factList([
        ["Mean", mean != null && [el("strong", decimal(mean, decimals)), against]],
        ...effects,
      ]),
    );
  });
}

/** @param {Scores} scores @param {boolean} isChosen */
function scoreSection(scores, isChosen) {
  const { column, mean, documents, unscored, legend, adjusted } = scores;
  /** @type {[EffectKind, string][]} */
  const charts = [
    ["complaint", "Complaints that cost the most"],
    ["praise", "Praise that helps the most"],
    [
      "mention",
      run.summary.hasMentions ? "Any mention, in whatever tone" : "Topics, from the most costly",
    ],
  ];
  const sentences = present([
    mean !== null &&
      `“${column}” averages ${decimal(mean, decimalsOf(scores))} over ${counted(documents, "document")}.`,
    unscored && `${number(unscored)} without a score are left out.`,
    legend && `Its labels count as ${legend}.`,
    `An effect is the difference that goes with a topic, ${adjusted ? "other topics held equal" : "against all other documents"}; it is an association, and grey ones may be chance.`,
    "The impact is the effect times the topic’s share.",
  ]);
  return el(
    isChosen ? "div" : "div.extra",
    el("h3.column-name.printed", theirs(column)),
    el("p.lede", sentences.join(" ")),
    charts.map(([kind, title]) =>
      figure(title, () => effectChart(scores, kind), `${column}: ${title.toLowerCase()}`),
    ),
  );
}

export function scoresView() {
  const every = selection().analysis?.scores;
  const title = el("h2", "What costs the most");
  if (!selection().total) return [title, el("p.lede", "No document matches.")];
  if (!every) return [title, untestedNote("Effects are estimated")];
  const shown = every.find(({ column }) => column === chosenColumn) ?? every[0];
  /** @param {string} column */
  const choose = (column) => {
    chosenColumn = column;
    redraw();
  };
  return [
    title,
    every.length > 1 &&
      switcher(
        "Score",
        every.map(({ column }) => [column, theirs(column)]),
        shown.column,
        choose,
      ),
    every.map((scores) => scoreSection(scores, scores === shown)),
  ];
}
