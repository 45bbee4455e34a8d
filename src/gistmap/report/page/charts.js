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

/** A bar for each period, between the first and last period's names. */
function periodChart(values, describe, choose) {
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
  const ends = [...new Set([0, values.length - 1])].map((period) =>
    el("span", periodLabel(period)),
  );
  return el("span.chart", el("span.bars", values.map(bar)), el("span.axis", ends));
}

/** A topic's share of all documents in each period. */
function shareChart(topic) {
  const counts = rowOf(report.time.counts, topic);
  const shares = counts.map((count, period) => ratio(count, PERIOD_TOTALS[period]));
  const chart = periodChart(
    shares,
    (period) => `${percent(shares[period])}, ${counted(counts[period], "document")}`,
  );
  chart.prepend(el("span.scale", percent(largest(shares))));
  return chart;
}

const PERIOD_TOTALS = report.time && columnTotals(report.time.counts);

/** Undefined for a merged topic: only `gistmap apply` can test it again. */
const trendOf = (topic) =>
  topic.parts.length === 1 ? report.time?.verdicts[topic.parts[0]] : undefined;
const isChanging = (topic) => topic !== NO_TOPIC && ![undefined, "steady"].includes(trendOf(topic));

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
