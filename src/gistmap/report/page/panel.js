// The details beside the map: a topic, a parent, the selection, or one document.

const panel = byId("panel");
let listScroll = 0;
let opener = null;

function sizeLine(each) {
  const [count, size] = [countIn(selection.counts, each), countIn(SIZES, each)];
  const all = `${counted(size, "document")} · ${percent(ratio(size, report.total))}`;
  const matching =
    selection.filtered &&
    el("strong", ` · ${number(count)} selected${selection.ofSample ? " in the sample" : ""}`);
  return el("p.size-line", all, matching, !each.children && trendBadge(each));
}

/** The topics that this one's documents are most often torn between. */
function nearbyTopics(topic) {
  const ties = new Map();
  for (const doc of EVERY_DOC) {
    const [first, second] = [topicAt[docs.topic[doc]], topicAt[docs.second[doc]]];
    const other = first === topic ? second : second === topic ? first : topic;
    if (other !== topic && other !== NO_TOPIC) ties.set(other, (ties.get(other) ?? 0) + 1);
  }
  return [...ties]
    .sort((a, b) => b[1] - a[1])
    .slice(0, 4)
    .map(([other]) => other);
}

function subtopicRows(topic) {
  const found = new Map();
  for (const doc of selection.filtered ? selection.docs : []) {
    const id = docs.subtopic[doc] - 1;
    found.set(id, (found.get(id) ?? 0) + 1);
  }
  const count = (part) => (selection.filtered ? (found.get(part.id) ?? 0) : part.size);
  const most = largest(topic.subtopics.map(count));
  return topic.subtopics.map((part) => {
    const pressed = state.focus.subtopic === part.id;
    const open = () => showTopic(topic, pressed ? undefined : part.id);
    return barRow({
      key: `subtopic-${part.id}`,
      open,
      name: part.name,
      figure: number(count(part)),
      share: ratio(count(part), most),
      topic,
      pressed,
    });
  });
}

function topicRows(listed) {
  const count = (topic) => countIn(selection.counts, topic);
  const ranked = listed.filter(count).sort((a, b) => count(b) - count(a));
  return ranked.map((topic) =>
    barRow({
      key: `row-${topic.id}`,
      open: () => showTopic(topic),
      name: topic.name,
      figure: number(count(topic)),
      share: count(topic) / count(ranked[0]),
      topic,
    }),
  );
}

function conceptLink({ title, url }) {
  const href = /^https?:\/\//.test(url) && url;
  return el("a.chip", { href, target: "_blank", rel: "noopener noreferrer" }, theirs(title));
}

function topicView(topic) {
  const nearby = nearbyTopics(topic);
  const subtopic = topic.subtopics.find((part) => part.id === state.focus.subtopic);
  const form = { rename: () => renameForm(topic), merge: () => mergeForm(topic, nearby) }[openForm];
  const corrections = el(
    "div.actions",
    button(".quiet", "rename", () => setForm("rename"), "Rename"),
    topics.length > 1 && button(".quiet", "merge", () => setForm("merge"), "Merge…"),
    el("span.note.topic-id", `Topic ${topic.id}`),
  );
  return [
    el("h2.titled", { style: tint(topic), ...inTheirScript() }, topic.name),
    sizeLine(topic),
    topic.summary && el("p.summary", inTheirScript(), topic.summary),
    chips(subtopic?.keywords.length ? subtopic.keywords : topic.keywords),
    form?.() ?? corrections,
    section("Subtopics", subtopicRows(topic)),
    docList(docsInFocus(), (subtopic ?? topic).name, topic),
    report.time &&
      section(`Share by ${report.time.unit}`, el("div", { style: tint(topic) }, shareChart(topic))),
    report.groups.map((grouping, column) =>
      section(["Share by ", theirs(grouping.column)], groupRows(topic, column)),
    ),
    section("Nearby topics", nearby.map(topicLink)),
    section("WordNet concepts", chips(topic.senses)),
    section("Wikipedia articles", chips(topic.articles, conceptLink)),
    section("Wikipedia categories", chips(topic.categories, conceptLink)),
  ];
}

function focusView() {
  const each = subject();
  if (each === NO_TOPIC) {
    const chosen = docsInFocus().toSorted((a, b) => docs.status[a] - docs.status[b]);
    return [
      el("h2", each.name),
      sizeLine(each),
      el("p.note", leftOut().join(" · ")),
      docList(chosen, each.name),
    ];
  }
  if (each?.children) {
    return [
      el("h2", inTheirScript(), each.name),
      sizeLine(each),
      section("Topics", topicRows(each.children)),
      docList(docsInFocus(), each.name),
    ];
  }
  if (each) return topicView(each);
  const title = selection.filtered
    ? `${number(selection.total)} selected${selection.ofSample ? " in the sample" : ""}`
    : "All documents";
  return [el("h2", title), docList(selection.docs, selection.filtered ? "selection" : "documents")];
}

function breadcrumb() {
  const link = (label, open) => button(".crumb", "up", open, icon("back"), theirs(label));
  if (state.doc !== null)
    return state.focus && link(subject()?.name ?? "Documents", () => update({ doc: null }));
  if (state.focus.kind !== "topic" || subject() === NO_TOPIC) return null;
  const parent = parentOf(subject());
  return (
    hasHierarchy() && parent.children.length > 1 && link(parent.name, () => showParent(parent))
  );
}

function drawPanel() {
  const open = Boolean(state.focus) || state.doc !== null;
  const hadFocus = panel.contains(document.activeElement);
  if (open && !hadFocus) opener = document.activeElement;
  panel.hidden = !open;
  if (!open) {
    const twin = () => document.querySelector(`[data-key="${opener.dataset.key}"]`);
    if (hadFocus) (opener.isConnected ? opener : twin())?.focus({ preventScroll: true });
    return panel.replaceChildren();
  }

  const top = el(
    "div.panel-top",
    breadcrumb(),
    iconButton("close", "Close", () => focusOn(null)),
  );
  fill(panel, top, state.doc === null ? focusView() : docView(state.doc));
}

watch("focus", () => {
  listScroll = panel.scrollTop = 0;
  listing.order = openForm = null;
});
watch("focus selection", () => (listing.page = 0));
watch("doc", () => {
  if (panel.querySelector(".doc-list")) listScroll = panel.scrollTop;
});
watch("focus doc selection texts listing form", drawPanel);
watch("doc", () => (panel.scrollTop = state.doc === null ? listScroll : 0));
// Someone who opened the panel by keyboard goes on inside it.
watch("focus doc", () => {
  const byKeyboard = document.activeElement.matches(":is(button, canvas):focus-visible");
  if (byKeyboard && !panel.contains(document.activeElement)) panel.focus({ preventScroll: true });
});
