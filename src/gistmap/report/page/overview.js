// The run at a glance, the ranked topics, and the bar that says what is selected.

let nested = true;

/** Why documents have no topic, as short phrases. */
function leftOut() {
  const noFit = SIZES[NONE] - report.empty - report.unreadable;
  return present([
    noFit && `${number(noFit)} ${noFit === 1 ? "fits" : "fit"} no topic`,
    report.empty && `${number(report.empty)} empty`,
    report.unreadable && `${number(report.unreadable)} unreadable`,
  ]);
}

function drawGlance() {
  const figure = (value, label) => el("div", el("strong", value), el("span", label));
  const plural = (count, noun) => (count === 1 ? noun : `${noun}s`);
  const ordered = hasHierarchy() ? parents.flatMap((parent) => parent.children) : topics;
  const slice = (topic) =>
    el("span", { style: `${tint(topic)}; flex: ${countIn(SIZES, topic)}`, title: topic.name });
  const asides = present([...leftOut(), report.setAside && "some wording set aside"]);
  fill(
    byId("glance"),
    el(
      "div.figures",
      figure(number(report.total), plural(report.total, "document")),
      figure(number(topics.length), plural(topics.length, "topic")),
      figure(percent(1 - ratio(SIZES[NONE], report.total)), "in a topic"),
    ),
    topics.length <= 30 &&
      el(
        "div.strip",
        { "aria-hidden": true },
        [...ordered, NO_TOPIC].filter((topic) => countIn(SIZES, topic)).map(slice),
      ),
    asides.length > 0 &&
      button(".aside", "asides", () => update({ view: "about" }), asides.join(" · ")),
  );
}

function topicItem(topic, most) {
  const count = countIn(selection.counts, topic);
  const words = topic === NO_TOPIC ? leftOut() : topic.keywords.slice(0, 8);
  const row = button(
    ".topic-row",
    `topic-${topic.id}`,
    () => (subject() === topic ? focusOn(null) : showTopic(topic)),
    { style: tint(topic), "data-id": `topic-${topic.id}` },
    el("span.name", dot(topic), theirs(topic.name), trendBadge(topic)),
    el("span.count", number(count)),
    el("span.share", percent(ratio(count, selection.total))),
    el(
      "span.keywords",
      words.map((word, at) => el("span", at ? "· " : "", theirs(word))),
    ),
    meter(Math.min(ratio(count, most), 1)),
  );
  return el("li", row);
}

function drawOverview() {
  const count = (each) => countIn(selection.counts, each);
  const ranked = (listed) =>
    listed.filter((each) => count(each) || !selection.filtered).sort((a, b) => count(b) - count(a));
  const most = largest(topics.map(count));
  const items = (listed) => ranked(listed).map((topic) => topicItem(topic, most));
  const family = (parent) => {
    if (parent.children.length === 1) return items(parent.children);
    const figures = [
      el("span.count", number(count(parent))),
      el("span.share", percent(ratio(count(parent), selection.total))),
    ];
    const heading = button(
      ".parent-row",
      `parent-${parent.id}`,
      () => showParent(parent),
      { "data-id": `parent-${parent.id}` },
      el("span.name", theirs(parent.name)),
      figures,
    );
    return el("li.family", heading, el("ol", items(parent.children)));
  };
  const arrange = (choice) => {
    nested = choice;
    drawOverview();
  };
  const rows = present([
    nested && hasHierarchy() ? ranked(parents).map(family) : items(topics),
    count(NO_TOPIC) && topicItem(NO_TOPIC, most),
  ]);
  fill(
    byId("overview"),
    topics.length < 2 && report.notes.map((note) => el("p.note", { dir: "auto" }, note)),
    el(
      "div.heading",
      el("h2", selection.filtered ? "Topics in the selection" : "Topics"),
      hasHierarchy() &&
        switcher(
          "Order",
          [
            [true, "Nested"],
            [false, "By size"],
          ],
          nested,
          arrange,
        ),
    ),
    rows.length ? el("ol", rows) : el("p.note", "No document matches."),
  );
  markCurrent();
}

function markCurrent() {
  const current = state.focus && `${state.focus.kind}-${state.focus.id}`;
  for (const row of byId("overview").querySelectorAll("[data-id]")) {
    row.setAttribute("aria-current", row.dataset.id === current);
    if (row.dataset.id === current && matchMedia("(min-width: 760px)").matches)
      row.scrollIntoView({ block: "nearest" });
  }
}

function filterChips() {
  const { query, lasso, period, group } = state;
  const grouping = group && report.groups[group.column];
  const labels = {
    query: searching() && ["“", theirs(query.trim()), "”"],
    lasso: lasso && "Area of the map",
    period: period !== null && periodPhrase(period),
    group: group && [theirs(grouping.column), ": ", theirs(grouping.values[group.value])],
  };
  const chip = ([name, label]) =>
    label &&
    button(
      ".filter",
      `filter-${name}`,
      () => filterBy({ [name]: NO_FILTERS[name] }),
      { title: "Remove this filter" },
      el("span", label),
      icon("close"),
    );
  return Object.entries(labels).map(chip);
}

function drawSelection() {
  const whole = selection.ofSample
    ? counted(report.held, "sampled document")
    : counted(report.total, "document");
  const words = selection.filtered
    ? [el("strong", number(selection.total)), ` of ${whole}`]
    : `All ${whole}`;
  const partly = searching() && report.text?.shortened;
  fill(
    byId("selection"),
    el("span.total", words),
    filterChips(),
    partly &&
      el(
        "span.note",
        `Searched up to ${counted(report.text.kept, "character")} of each text; ${number(report.text.shortened)} are longer.`,
      ),
    report.text &&
      el(
        "span.actions",
        button(".quiet", "read", () => focusOn({ kind: "all" }), "Read them"),
        downloadButton(selection.docs, selection.filtered ? "selection" : "documents"),
      ),
  );
  byId("announcer").textContent = selection.filtered
    ? `${number(selection.total)} of ${whole}`
    : "";
}

watch("topics", drawGlance);
watch("selection", drawOverview);
watch("selection texts", drawSelection);
watch("focus", markCurrent);
