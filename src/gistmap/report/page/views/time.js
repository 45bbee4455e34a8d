// The view of topics over time.

import { filterBy, showTopic } from "../address.js";
import { periodChart } from "../charts.js";
import { button, section } from "../controls.js";
import { run } from "../data.js";
import { el, present } from "../dom.js";
import { counted, percent, percentRange, periodPhrase, ratio } from "../format.js";
import { figure, pictureButton } from "../picture.js";
import { changeOf, theirs, trendBadge, untestedNote } from "../pieces.js";
import { periodFields } from "../scope.js";
import { byCount, countOf, selection, shareOf } from "../selection.js";

const CHANGES = ["new", "rising", "spike", "falling"];

/** The figures behind a topic's badge, or else its share. @param {Topic} topic */
export function trendSentence(topic) {
  const [{ time }, trends, at] = [run.summary, selection().analysis?.trends, topic.place];
  if (!trends || !time || !changeOf(topic)) return `${percent(shareOf(topic))} in all`;
  if (changeOf(topic) === "spike") {
    const peak = trends.peaks[at];
    const share = percent(ratio(trends.counts[at][peak], trends.totals[peak]));
    return `${periodPhrase(time, peak)}: ${share}`;
  }
  const [early, late] = [
    [percent(trends.early[at]), percentRange(trends.earlyInterval[at])],
    [percent(trends.late[at]), percentRange(trends.lateInterval[at])],
  ].map(([share, interval]) => [el("strong", share), ` (${interval.replace("% to ", "–")})`]);
  return ["From ", early, " to ", late, trends.crowdedOut[at] && ", in step with other topics"];
}

/** @param {Topic} topic */
function trendCard(topic) {
  const key = `trend-${topic.id}`;
  const chart = () => [
    el("p.trend-facts", trendBadge(topic), el("span", trendSentence(topic))),
    periodChart(topic, key, (filter) => showTopic(topic, filter)),
  ];
  return el(
    "div.card.trend-card",
    el(
      "div.heading",
      button(".name", key, () => showTopic(topic), theirs(topic.name)),
      pictureButton(`${topic.name}: share by ${run.summary.time?.unit}`, chart),
    ),
    chart(),
  );
}

/** @param {Topic[]} changing */
function headline(changing) {
  if (!selection().analysis) return "The selection over time";
  if (!changing.length) return "No topic shows a clear change";
  const phrases = CHANGES.map((change) => {
    const count = changing.filter((topic) => changeOf(topic) === change).length;
    return count && (change === "spike" ? `${count} with a spike` : `${count} ${change}`);
  });
  return `${counted(changing.length, "topic")} changed: ${present(phrases).join(", ")}`;
}

export function timeView() {
  const [{ time }, { analysis, docs }] = [run.summary, selection()];
  if (!time) return null;
  const trends = analysis?.trends;
  /** @param {Topic} topic */
  const shift = ({ place }) => (trends ? Math.abs(trends.late[place] - trends.early[place]) : 0);
  /** @param {Topic} topic */
  const rank = (topic) => CHANGES.indexOf(changeOf(topic) ?? "");
  const shown = byCount(run.topics.filter(countOf));
  const changing = shown
    .filter((topic) => changeOf(topic) && !topic.isGeneral)
    .sort((a, b) => rank(a) - rank(b) || shift(b) - shift(a));
  const others = shown.filter((topic) => !changing.includes(topic));
  const undated = docs.filter((doc) => !run.docs.period[doc]).length;
  const chart = () => periodChart(null, "volume", filterBy);
  return [
    el("h2", headline(changing)),
    el(
      "p.lede",
      `A card shows a topic’s share of each ${time.unit}, on its own scale, with lines for the 95% intervals. `,
      changing.length > 0 && "“From” and “to” are the first and last third of the documents. ",
      undated && !run.isSampled && `${counted(undated, "document")} without a date are left out.`,
    ),
    !analysis && untestedNote("Trends are tested"),
    changing.length > 0 && el("div.cards.featured", changing.map(trendCard)),
    el("div.volume", figure(`Documents by ${time.unit}`, chart), periodFields("volume")),
    others.length > 0 &&
      section(
        changing.length ? "Other topics" : "Topics",
        el("div.cards.plain", others.map(trendCard)),
      ),
  ];
}
