// The frame of the page: its header, its columns and its keys.

import {
  CLOSED,
  IS_FRAMED,
  NO_FILTERS,
  addressOf,
  changes,
  filterBy,
  go,
  state,
} from "./address.js";
import { button, iconButton, isOverlaid, isTyping, openMenu } from "./controls.js";
import { run } from "./data.js";
import { byId, el, fill, present } from "./dom.js";
import { host } from "./host.js";
import { icon, logo } from "./icons.js";
import { disarmLasso, wireGestures } from "./map/gestures.js";
import { mapSection, updateMap } from "./map/map.js";
import { showHit } from "./panel/document.js";
import { isPanelOpen, panelContent, stepUp } from "./panel/panel.js";
import { theirs } from "./pieces.js";
import { rememberPlace, restorePlace } from "./place.js";
import { printWhole, wirePrinting } from "./print.js";
import { scopeBar } from "./scope.js";
import { filterKey, openTopic, selection } from "./selection.js";
import { definePalette, followSystemTheme, isDark, setTheme } from "./theme.js";
import { aboutView } from "./views/about.js";
import { agreementView } from "./views/agreement.js";
import { findingsView } from "./views/findings.js";
import { groupsView } from "./views/groups.js";
import { scoresView } from "./views/scores.js";
import { timeView } from "./views/time.js";
import { markOpenTopic, topicList } from "./views/topics.js";

const SEARCH_PAUSE = 150;
const search = el("input", {
  id: "search",
  type: "search",
  dir: "auto",
  autocomplete: "off",
  spellcheck: "false",
  "aria-label": "Search",
  "aria-describedby": "search-help",
});
/** What each part of the page was last drawn for. @type {Map<string, string>} */
const drawn = new Map();

/** All but the overview, which is the findings beside the map. @returns {View[]} */
function views() {
  const { time, groups, analysis, agreement } = run.summary;
  return present([
    analysis.scores.length > 0 && { id: "scores", label: "Scores", build: scoresView },
    time && { id: "time", label: "Over time", build: timeView },
    groups.length > 0 && { id: "groups", label: "Groups", build: groupsView },
    agreement && { id: "agreement", label: "Agreement", build: agreementView },
    ...host.views.map((view) => view()),
    { id: "about", label: "About", build: aboutView },
  ]);
}

const openView = () => views().find(({ id }) => id === state.view);

function frame() {
  const help = el(
    "span.note",
    { id: "search-help" },
    [
      ["rain", "rain, rainy and raining"],
      ['"light rain"', "exactly these words"],
      ["rain cold", "both"],
      ["rain OR snow", "any of them"],
    ].map(([typed, finds]) => [el("kbd", typed), el("span", finds)]),
  );
  const header = el(
    "header",
    el("div", { id: "title" }),
    el("nav", { id: "tabs", "aria-label": "Views" }),
    el("div", { id: "search-box", role: "search" }, icon("search"), search, help),
    el("div.actions", { id: "tools" }),
  );
  const main = el(
    "main",
    el("div", { id: "notice" }),
    el("div", { id: "scope", tabindex: -1 }),
    el("section", { id: "topics", tabindex: -1, "aria-label": "Topics" }),
    el("section.panel", { id: "panel", tabindex: -1 }),
    el("section.view", { id: "view", tabindex: -1 }),
    mapSection(),
  );
  return [
    el("div", { id: "app" }, header, main),
    el("div", { id: "paper", "data-theme": "light" }),
  ];
}

/** @param {View | undefined} view */
function tabs(view) {
  const isNarrow = () => matchMedia("(max-width: 1099px)").matches;
  return [{ id: "overview", label: "Overview" }, ...views()].map(({ id, label }) =>
    button(
      "",
      `tab-${id}`,
      // The overview's findings, and on a narrow screen any view, lie under an open panel.
      () => go({ view: id, ...(id === "overview" || isNarrow() ? CLOSED : {}) }),
      { id: `${id}-tab`, "aria-current": id === (view?.id ?? "overview") ? "page" : null },
      label,
    ),
  );
}

/** @param {MouseEvent} event */
function openMainMenu(event) {
  const printing = [
    { label: "Print this view", act: () => print() },
    { label: "Print the whole report", act: printWhole },
  ];
  const theme = {
    label: isDark() ? "Light colours" : "Dark colours",
    act: () => setTheme(!isDark()),
  };
  openMenu(event, [...host.menu(), ...(IS_FRAMED ? [] : printing), theme]);
}

/** @param {string} id @param {unknown[]} needs It is drawn again only if these differ. @param {() => Child} build */
function draw(id, needs, build) {
  const key = JSON.stringify(needs);
  if (drawn.get(id) !== key) fill(byId(id), build());
  drawn.set(id, key);
}

function drawPage() {
  const [view, isOpen, filters] = [openView(), isPanelOpen(), filterKey()];
  const { title } = run.summary;
  document.title = present([openTopic()?.name, `Topics in ${title}`]).join(" · ");
  byId("app").className = `${view ? "in-view" : "in-overview"} ${isOpen ? "is-open" : ""}`;
  byId("view").className = `view ${view?.id ?? ""}`;
  byId("view").hidden = !view;
  byId("map").hidden = Boolean(view);
  byId("panel").hidden = !isOpen && Boolean(view);
  byId("panel").ariaLabel = isOpen ? "Details" : "Findings";
  search.placeholder = run.summary.text ? "Search the documents" : "Search the topics";
  if (search.value !== state.query && drawn.get("query") !== state.query)
    search.value = state.query;
  drawn.set("query", state.query);

  draw("title", [], () => [host.home() ?? logo(), el("h1", { title }, theirs(title))]);
  draw("tools", [], () => [
    host.tools(),
    iconButton("more", "More", openMainMenu, { "aria-haspopup": "menu" }),
  ]);
  draw("notice", [], host.notice);
  draw("tabs", [view?.id], () => tabs(view));
  draw("scope", [filters, state.topic, state.list], scopeBar);
  draw("topics", [filters], topicList);
  draw("view", [filters, view?.id, view?.onKey && state.topic], () => view?.build());
  draw("panel", [addressOf({ ...state, view: "" }), isOpen || !view], () =>
    isOpen ? panelContent() : !view && findingsView(),
  );
  markOpenTopic();
  updateMap();
}

function wireSearch() {
  let waiting = 0;
  const apply = () => {
    const query = search.value;
    const list = query.trim() && run.summary.text ? state.list || "all" : "";
    const change = { query, page: 0, row: null, part: null, ...(openTopic() ? {} : { list }) };
    go(change, { replace: Boolean(state.query && query) });
  };
  search.addEventListener("input", () => {
    clearTimeout(waiting);
    waiting = setTimeout(apply, SEARCH_PAUSE);
  });
  search.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    apply();
    byId("panel").focus();
  });
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (isOverlaid() || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.key === "Escape") {
    if ((event.target === search && search.value) || disarmLasso()) return;
    if (isPanelOpen()) stepUp();
    else if (selection().isFiltered) filterBy(NO_FILTERS);
  } else if (isTyping(event)) return;
  else if (event.key === "/") {
    event.preventDefault();
    search.focus();
    search.select();
  } else if (openView()?.onKey?.(event)) event.preventDefault();
}

/** Show `run`, which must be loaded but for its texts. */
export function startPage() {
  definePalette(run.summary.palette);
  followSystemTheme();
  document.body.append(...frame());
  changes.addEventListener("leaving", rememberPlace);
  changes.addEventListener("moved", () => {
    drawPage();
    restorePlace(isPanelOpen());
    showHit();
  });
  changes.addEventListener("redraw", () => {
    drawn.clear();
    drawn.set("query", state.query);
    drawPage();
    showHit();
  });
  addEventListener("keydown", onKey);
  wireSearch();
  wireGestures();
  wirePrinting(views);
  drawPage();
  document.body.dataset.ready = "map";
}
