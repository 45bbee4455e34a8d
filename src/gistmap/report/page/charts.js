// The small charts and rows that several parts of the page share.

const meter = (share) => el("span.meter", el("span", { style: `width: ${100 * share}%` }));

/** A row that opens something: a name, a figure, and a bar filled to `share`. */
function barRow({ key, open, name, figure, share, topic, pressed = false }) {
  const attributes = { style: topic && tint(topic), "aria-pressed": pressed };
  return button(
    ".bar-row",
    key,
    open,
    attributes,
    el("span.name", theirs(name)),
    meter(share),
    el("span.figure", figure),
  );
}

const topicLink = (topic) =>
  button(".topic-link", `link-${topic.id}`, () => showTopic(topic), dot(topic), theirs(topic.name));

const section = (title, ...content) =>
  present(content).length > 0 && el("section.block", el("h3", title), content);

const periodLabel = (period) => periodName(report.time.unit, report.time.starts[period]);
const periodPhrase = (period) =>
  `${report.time.unit === "week" ? "Week of " : ""}${periodLabel(period)}`;

/** A bar for each period. With `choose`, the bars are buttons. */
function periodChart(values, format, describe, choose) {
  const top = largest(values);
  const bar = (value, period) => {
    const title = `${periodPhrase(period)}: ${describe(period)}`;
    const height = el("span", {
      style: `height: ${value ? Math.max(100 * ratio(value, top), 2) : 0}%`,
    });
    if (!choose) return el("span.bar", { title }, height);
    const attributes = { title, "aria-label": title, "aria-pressed": state.period === period };
    return button(".bar", `period-${period}`, () => choose(period), attributes, height);
  };
  const scale = el("span.scale", format(top));
  return el("span.chart", scale, el("span.bars", values.map(bar)), periodAxis(values.length));
}

/** The first and last period, and between them some that the style shows where there is room. */
function periodAxis(count) {
  const step = Math.ceil(count / 6);
  const between = [...Array(count).keys()].filter(
    (period) => period % step === 0 && period > 0 && period <= count - 1 - 0.8 * step,
  );
  const tick = (period) =>
    el("span.between", { style: `left: ${(100 * (period + 0.5)) / count}%` }, periodLabel(period));
  const ends = [...new Set([0, count - 1])].map((period) => el("span", periodLabel(period)));
  return el("span.axis", ends, between.map(tick));
}

/** A topic's share of all documents in each period. */
function shareChart(topic) {
  const counts = rowOf(report.time.counts, topic);
  const shares = counts.map((count, period) => ratio(count, PERIOD_TOTALS[period]));
  return periodChart(
    shares,
    percent,
    (period) => `${percent(shares[period])}, ${counted(counts[period], "document")}`,
  );
}

const PERIOD_TOTALS = report.time && columnTotals(report.time.counts);

/** Undefined for a merged topic: only `gistmap apply` can test it again. */
const trendOf = (topic) =>
  topic.parts.length === 1 ? report.time?.verdicts[topic.parts[0]] : undefined;
const isChanging = (topic) =>
  topic !== NO_TOPIC && ![undefined, "steady", "unclear"].includes(trendOf(topic));

const trendBadge = (topic) =>
  isChanging(topic) && el(`span.badge.${trendOf(topic)}`, icon(trendOf(topic)), trendOf(topic));

function trendSentence(topic) {
  const { early, late, peaks, counts } = report.time;
  const [part] = topic.parts;
  if (!isChanging(topic))
    return `${percent(ratio(sum(rowOf(counts, topic)), sum(PERIOD_TOTALS)))} overall`;
  if (trendOf(topic) !== "spike") return `From ${percent(early[part])} to ${percent(late[part])}`;
  return `${periodPhrase(peaks[part])}: ${percent(counts[part][peaks[part]] / PERIOD_TOTALS[peaks[part]])}`;
}
