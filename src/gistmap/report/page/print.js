// Paper gets its own copy of what is shown, or of the whole report, in light colours.

import { state } from "./address.js";
import { run } from "./data.js";
import { byId, el, fill } from "./dom.js";
import { mapPicture } from "./map/picture.js";
import { isPanelOpen, panelContent } from "./panel/panel.js";
import { scopeLine, theirs } from "./pieces.js";
import { findingsView } from "./views/findings.js";
import { topicList } from "./views/topics.js";

let wantsWhole = false;

export function printWhole() {
  wantsWhole = true;
  print();
}

/** @param {() => View[]} views All but the overview. */
export function wirePrinting(views) {
  const overview = () => [
    el("section.printed-findings", findingsView()),
    el("section.printed-topics", topicList()),
    el("section.printed-map", el("h2", "Map"), mapPicture()),
  ];
  /** @param {View} view */
  const printed = ({ id, build }) => el(`section.view.${id}`, build());
  addEventListener("beforeprint", () => {
    const shown = views().filter(({ id, onKey }) => (wantsWhole ? !onKey : id === state.view));
    const hasOverview = wantsWhole || (!shown.length && !isPanelOpen());
    fill(
      byId("paper"),
      el("h1", "Topics in ", theirs(run.summary.title)),
      el("p.scope-line", scopeLine()),
      isPanelOpen() && el("section.panel", panelContent()),
      hasOverview && overview(),
      shown.map(printed),
    );
  });
  addEventListener("afterprint", () => {
    wantsWhole = false;
    fill(byId("paper"));
  });
}
