// The view of topics over time.

const TREND_ORDER = ["new", "rising", "spike", "falling"];

function trendCard(topic) {
  return button(
    ".card.trend-card",
    `trend-${topic.id}`,
    () => showTopic(topic),
    { style: tint(topic) },
    el("span.name", theirs(topic.name)),
    el("span.facts", trendBadge(topic), trendSentence(topic)),
    shareChart(topic),
  );
}

/** The selected documents in each period. The period's own filter only marks its bar. */
function volumeChart() {
  const others = select({ ...state, period: null });
  const counts = others.filtered
    ? tally(others.docs, docs.period, PERIOD_TOTALS.length + 1).slice(1)
    : PERIOD_TOTALS;
  const choose = (period) => filterBy({ period: period === state.period ? null : period });
  const chart = periodChart(
    counts,
    number,
    (period) => counted(counts[period], "document"),
    choose,
  );

  const which = others.filtered
    ? `Selected documents${SAMPLED ? " of the sample" : ""}`
    : POOLED
      ? "Sampled documents"
      : "Documents";
  return el("section.block.volume", el("h3", `${which} by ${report.time.unit}`), chart);
}

function trendHeadline(changing) {
  if (!changing.length) return "No topic changes by more than chance would give";
  const phrases = TREND_ORDER.map((trend) => {
    const count = changing.filter((topic) => trendOf(topic) === trend).length;
    return count && (trend === "spike" ? `${count} with a spike` : `${count} ${trend}`);
  });
  return `${counted(changing.length, "topic")} changed beyond chance: ${present(phrases).join(", ")}`;
}

function timeView() {
  const { early, late } = report.time;
  const shift = ({ parts: [part] }) => Math.abs(late[part] - early[part]);
  const rank = (topic) => TREND_ORDER.indexOf(trendOf(topic));
  const changing = topics
    .filter(isChanging)
    .sort((a, b) => rank(a) - rank(b) || shift(b) - shift(a));
  const cards = (listed, kind = "plain") =>
    listed.length > 0 && el(`div.cards.${kind}`, listed.map(trendCard));
  const undated = report.tabled - sum(PERIOD_TOTALS);
  return [
    el("h2", trendHeadline(changing)),
    el(
      "p.lede",
      `Each card shows a topic’s share of ${TABLED}, ${report.time.unit} by ${report.time.unit}, on its own scale. `,
      changing.length > 0 &&
        "“From” and “to” compare the first third of the documents with the last. ",
      undated &&
        `${counted(undated, "document")} without a date ${undated === 1 ? "is" : "are"} left out.`,
    ),
    cards(changing, "featured"),
    volumeChart(),
    section("No clear change", cards(topics.filter((topic) => trendOf(topic) && !isChanging(topic)))),
    section("Merged here, not yet tested", cards(topics.filter((topic) => !trendOf(topic)))),
  ];
}
