// Bars by period, and bars in rows.

import { button, moveAmongButtons } from "./controls.js";
import { run } from "./data.js";
import { el } from "./dom.js";
import {
  largest,
  number,
  percent,
  percentRange,
  periodName,
  periodPhrase,
  range,
  ratio,
  shareInterval,
} from "./format.js";
import { theirs, tint } from "./pieces.js";
import { chosenPeriods, crossing } from "./selection.js";

/** The share of a period with fewer documents says little: its bar is faint, and its interval is cut. */
const THIN_PERIOD = 10;
const MOST_TICKS = 6;

/**
 * A row that opens something.
 * @param {{ key: string, open: () => unknown, name: string, bar: Child, figure: Child, topic: Topic, pressed?: boolean }} row
 */
export const barRow = ({ key, open, name, bar, figure, topic, pressed }) =>
  button(
    ".bar-row",
    key,
    open,
    { style: tint(topic), "aria-pressed": pressed },
    el("span.name", theirs(name)),
    bar,
    el("span.figure", figure),
  );

/**
 * The filter that a click on a period's bar asks for. With Shift it widens the range.
 * @param {Periods} time
 * @param {number} period
 * @param {MouseEvent} event
 */
function periodFilter(time, period, event) {
  const chosen = chosenPeriods();
  if (chosen?.every((end) => end === period)) return { from: "", to: "" };
  const ends = event.shiftKey && chosen ? [...chosen, period] : [period];
  return { from: time.names[Math.min(...ends)], to: time.names[Math.max(...ends)] };
}

/**
 * A topic's share of each period, with intervals; without a topic, each period's documents.
 * @param {Topic | null} topic
 * @param {string} key
 * @param {(filter: Partial<Filters>) => unknown} choose
 */
export function periodChart(topic, key, choose) {
  const { time } = run.summary;
  if (!time) return null;
  const [{ counts, totals }, chosen] = [crossing(topic, "period"), chosenPeriods()];
  const values = topic ? counts.map((count, at) => ratio(count, totals[at])) : counts;
  const intervals = counts.map((count, at) => shareInterval(count, totals[at]));
  const solid = intervals.filter((_, at) => totals[at] >= THIN_PERIOD).map(([, high]) => high);
  const top = largest(topic ? [...values, ...solid] : values);
  /** @param {number} value */
  const up = (value) => 100 * Math.min(ratio(value, top), 1);

  /** @param {number} value @param {number} at */
  const bar = (value, at) => {
    const [low, high] = intervals[at];
    const figures = topic
      ? `${percent(value)}, ${number(counts[at])} of ${number(totals[at])} (95% interval ${percentRange(intervals[at])})`
      : number(value);
    const label = `${periodPhrase(time, at)}${time.partial[at] ? ", in part" : ""}: ${figures}`;
    const isFaint = time.partial[at] || (topic && totals[at] < THIN_PERIOD);
    const isChosen = Boolean(chosen && at >= chosen[0] && at <= chosen[1]);
    return button(
      `.bar${isFaint ? ".partial" : ""}${chosen && !isChosen ? ".outside" : ""}`,
      `${key}-period-${at}`,
      (event) => choose(periodFilter(time, at, event)),
      { title: label, "aria-label": label, "aria-pressed": isChosen },
      { tabindex: at === (chosen?.[0] ?? 0) ? 0 : -1 },
      el("span.fill", { style: `height: ${value ? Math.max(up(value), 2) : 0}%` }),
      topic &&
        totals[at] &&
        el("span.whisker", { style: `bottom: ${up(low)}%; height: ${up(high) - up(low)}%` }),
    );
  };
  return el(
    "div.chart",
    { style: topic && tint(topic) },
    el("span.scale", topic ? percent(top) : number(top)),
    el("div.bars", { onkeydown: moveAmongButtons }, values.map(bar)),
    periodAxis(time),
  );
}

/** The first and last period, and between them some that the style shows where there is room. @param {Periods} time */
function periodAxis(time) {
  const count = time.starts.length;
  const step = Math.ceil(count / MOST_TICKS);
  const between = range(count).filter(
    (at) => at % step === 0 && at && at <= count - 1 - 0.8 * step,
  );
  return el(
    "div.axis",
    [...new Set([0, count - 1])].map((at) =>
      el("span", periodName(time, at), time.partial[at] && " (part)"),
    ),
    between.map((at) =>
      el("span.between", { style: `left: ${(100 * (at + 0.5)) / count}%` }, periodName(time, at)),
    ),
  );
}
