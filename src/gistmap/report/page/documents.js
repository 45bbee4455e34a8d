// Lists of documents, and one document with the reasons for its topic.

const PAGE_SIZE = 20;
const LONGEST_MARKED = 30000;
const STATUS_WORDS = ["", "Fits no topic", "Empty", "Unreadable"];
/** Which list of the panel is shown, and which page of it. */
const listing = { order: null, page: 0 };

const bySureness = (first, second) =>
  docs.confidence[second] - docs.confidence[first] || first - second;
const confidenceOf = (doc) => `${Math.round(docs.confidence[doc] / 10)}%`;

function docCard(doc, patterns) {
  const [topic, second] = [topicAt[docs.topic[doc]], runnerUp(doc)];
  const doubtful = listing.order === "borderline";
  const cells = present(texts.cells.map((column) => column[doc]));
  const named = (each) => el("span.name", dot(each), theirs(each.name));
  const facts = [
    topic === NO_TOPIC
      ? el("span", STATUS_WORDS[docs.status[doc]])
      : topic !== subject() && named(topic),
    doubtful && el("span", `${confidenceOf(doc)} confident`),
    doubtful && second !== NO_TOPIC && [el("span", "· runner-up"), named(second)],
    !doubtful &&
      cells.length > 0 &&
      el(
        "span.cells",
        cells.map((cell, at) => [at && " · ", theirs(cell)]),
      ),
  ];
  const text = texts.text[doc].trim() ? excerpt(texts.text[doc], 220, patterns) : texts.id[doc];
  const open = () => update({ doc });
  return el(
    "li",
    button(
      ".doc-card",
      `doc-${doc}`,
      open,
      el("span.text", inTheirScript(), text),
      el("span.facts", facts),
    ),
  );
}

/** The documents that a topic's examples were cut from, then confident ones near its centre. */
function typicalDocs(topic, chosen) {
  const opening = (text) => text.slice(0, 600).replace(/[^\p{L}\p{N}]/gu, "");
  const sure = chosen.toSorted(bySureness);
  const openings = sure
    .slice(0, 5000)
    .map((doc) => [opening(texts.text[doc]), doc])
    .sort(([first], [second]) => first.length - second.length);
  // An example lacks its document's greeting and signature.
  const examples = topic.examples.flatMap((example) => {
    const start = opening(example).slice(0, 60);
    return openings.find(([text]) => text.includes(start))?.[1] ?? [];
  });
  // Confidence alone would put first whatever was moved here by hand.
  const [x, y] = topic.at ?? [0, 0];
  const distance = (doc) => Math.hypot(docs.x[doc] - x, docs.y[doc] - y);
  const central = sure.slice(0, sure.length / 2).sort((a, b) => distance(a) - distance(b));
  return distinct([...examples, ...central, ...sure]);
}

/** The first few documents whose texts differ. */
function distinct(ordered) {
  const seen = new Map();
  for (const doc of ordered)
    if (seen.size < 5 && !seen.has(texts.text[doc])) seen.set(texts.text[doc], doc);
  return [...seen.values()];
}

function relist(change) {
  Object.assign(listing, change);
  notify("listing");
}

function pager(count) {
  const first = listing.page * PAGE_SIZE;
  const turn = (pages) => () => {
    relist({ page: listing.page + pages });
    byId("panel").querySelector(".doc-list").scrollIntoView();
  };
  return el(
    "div.pager",
    iconButton("back", "Previous page", turn(-1), { disabled: !first }),
    `${number(first + 1)}–${number(Math.min(first + PAGE_SIZE, count))} of ${number(count)}`,
    iconButton("next", "Next page", turn(1), { disabled: first + PAGE_SIZE >= count }),
  );
}

/** With a `topic`, the list also offers its typical and borderline documents. */
function docList(chosen, name, topic) {
  if (!report.text) return null;
  if (!texts) return el("p.note", "Unpacking the texts…");
  const ranked = topic && chosen.length > 5;
  const order = ranked ? (listing.order ?? (selection.filtered ? "all" : "typical")) : "all";
  const first = listing.page * PAGE_SIZE;
  const shown = {
    typical: () => typicalDocs(topic, chosen),
    borderline: () => distinct(chosen.toSorted(bySureness).reverse()),
    all: () => (topic ? chosen.toSorted(bySureness) : chosen).slice(first, first + PAGE_SIZE),
  }[order]();
  const orders = [
    ["typical", "Typical"],
    ["borderline", "Borderline"],
    ["all", SAMPLED ? "Sample" : "All"],
  ];
  const patterns = searchPatterns(state.query);
  return el(
    "section.block.doc-list",
    el(
      "div.heading",
      ranked
        ? switcher("Documents", orders, order, (choice) => relist({ order: choice, page: 0 }))
        : el("h3", "Documents"),
      downloadButton(chosen, name),
    ),
    chosen.length
      ? el(
          "ol",
          shown.map((doc) => docCard(doc, patterns)),
        )
      : el("p.note", "No document matches."),
    order === "all" && chosen.length > PAGE_SIZE && pager(chosen.length),
    omissionsNote(chosen),
  );
}

function omissionsNote(chosen) {
  const cut = chosen.filter((doc) => docs.shortened[doc]).length;
  const sentences = present([
    SAMPLED &&
      `The list and its download hold the ${number(chosen.length)} of these documents that were sampled.`,
    cut &&
      `${counted(cut, "text")} here ${cut > 1 ? "are" : "is"} cut to ${counted(report.text.kept, "character")}, in the download too.`,
  ]);
  return (
    sentences.length > 0 &&
    el("p.note", sentences.join(" "), " The run’s documents table lists them all.")
  );
}

function reasons(doc) {
  const topic = topicAt[docs.topic[doc]];
  if (texts.words[doc].length) return { title: "Words that decided it", words: texts.words[doc] };
  const text = fold(texts.text[doc]);
  const words = topic.keywords.filter((word) => wordPattern(word).test(text));
  return { title: "Keywords of its topic that it holds", words };
}

function docView(doc) {
  if (!texts) return el("p.note", "Unpacking the texts…");
  const [topic, second, text] = [topicAt[docs.topic[doc]], runnerUp(doc), texts.text[doc]];
  const { title, words } = reasons(doc);
  const patterns = searching() ? searchPatterns(state.query) : words.map(wordPattern);
  const body = [marked(text.slice(0, LONGEST_MARKED), patterns), text.slice(LONGEST_MARKED)];
  const facts = [
    ["Topic", topic === NO_TOPIC ? STATUS_WORDS[docs.status[doc]] : topicLink(topic)],
    ["Confidence", topic !== NO_TOPIC && confidenceOf(doc)],
    [topic === NO_TOPIC ? "Nearest" : "Runner-up", second !== NO_TOPIC && topicLink(second)],
    ...report.text.cells.map((name, at) => [
      theirs(name),
      texts.cells[at][doc] && theirs(texts.cells[at][doc]),
    ]),
  ];
  const fullText = [
    el("div.full-text", inTheirScript(), body),
    docs.shortened[doc] &&
      el("p.note", `The report holds the first ${number(report.text.kept)} characters.`),
  ];
  const more = el("p.note.after", "For the model’s own scores, run gistmap explain.");
  const why = [
    factList(facts),
    section(title, chips(words), !texts.words[doc].length && words.length > 0 && more),
  ];
  // A long text goes last, where it does not push the reasons out of sight.
  return [
    el("h2.doc-title", "Document ", theirs(texts.id[doc])),
    text.length > 600 ? [why, fullText] : [text && fullText, why],
  ];
}

const factList = (facts) =>
  el(
    "dl.fact-list",
    facts.map(([name, value]) => value && [el("dt", name), el("dd", value)]),
  );

const chips = (words, chip = (word) => el("span.chip", theirs(word))) =>
  words.length > 0 &&
  el(
    "div.chips",
    words.map((word) => chip(word)),
  );
