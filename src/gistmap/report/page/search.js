// Finding words in texts, whatever their case, accents or width.

const NOT_ASCII = /[^\0-\x7f]/;
// Latin, Hebrew and Arabic marks only: in Indic scripts a mark makes another word.
const OPTIONAL_MARKS = /[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u0655]/g;
const VARIANTS = { ς: "σ", ß: "ss", ı: "i", "’": "'", "‘": "'" };

function fold(text) {
  if (!NOT_ASCII.test(text)) return text.toLowerCase();
  const bare = text.normalize("NFKD").replace(OPTIONAL_MARKS, "").normalize("NFC");
  return bare.toLowerCase().replace(/[ςßı’‘]/g, (letter) => VARIANTS[letter]);
}

const literal = (words) =>
  fold(words)
    .trim()
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
    .replace(/\s+/g, "\\s+");

/** A pattern for each word, or each phrase in quotes. A text must hold them all. */
function searchPatterns(query) {
  const terms = [...query.matchAll(/["“]([^"”]+)["”]?|([^\s"“”]+)/g)];
  return terms
    .map((term) => literal(term[1] ?? term[2]))
    .filter(Boolean)
    .map((source) => new RegExp(source));
}

/** A pattern for whole words, where the script puts spaces between them. */
function wordPattern(word) {
  const letter = "[\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}]";
  const spaced = new RegExp(letter, "u").test(word);
  return new RegExp(spaced ? `(?<!${letter})${literal(word)}(?!${letter})` : literal(word), "u");
}

let foldedTexts = null;

/** For each document, whether it matches. Without texts, its topic's name and keywords count. */
function searchFor(query) {
  const patterns = searchPatterns(query);
  const holdsAll = (text) => patterns.every((pattern) => pattern.test(text));
  if (!report.text) {
    const found = topicAt.map((topic) => holdsAll(fold([topic.name, ...topic.keywords].join(" "))));
    return EVERY_DOC.map((doc) => found[docs.topic[doc]]);
  }
  foldedTexts ??= texts.text.map(fold);
  const id = report.text.hasIds ? query.trim() : null;
  return foldedTexts.map((text, doc) => texts.id[doc] === id || holdsAll(text));
}

/** The `[start, end]` of each match in the text as written, in order. */
function matchRanges(text, patterns) {
  const origins = [];
  let folded = "";
  for (const { 0: letter, index } of text.matchAll(/\P{M}\p{M}*/gu)) {
    folded += fold(letter);
    while (origins.length < folded.length) origins.push(index);
  }
  origins.push(text.length);
  return patterns
    .flatMap((pattern) => [...folded.matchAll(new RegExp(pattern, `${pattern.flags}g`))])
    .map((found) => [origins[found.index], origins[found.index + found[0].length]])
    .sort((first, second) => first[0] - second[0]);
}

/** The text as nodes, with its matches marked. */
function marked(text, patterns) {
  const nodes = [];
  let done = 0;
  for (const [start, end] of patterns.length ? matchRanges(text, patterns) : []) {
    if (end <= done) continue;
    nodes.push(text.slice(done, start), el("mark", text.slice(Math.max(start, done), end)));
    done = end;
  }
  return [...nodes, text.slice(done)];
}

/** About `length` characters on one line, around the first match. */
function excerpt(text, length, patterns = []) {
  const line = text.replace(/\s+/g, " ").trim();
  const first = patterns.length && line.length > length ? fold(line).search(patterns[0]) : 0;
  const from = first > length / 2 ? first - 50 : 0;
  const start = from + (from ? line.slice(from, from + 20).indexOf(" ") + 1 : 0);
  const cut = line.slice(start, start + length).replace(/^\p{Cs}|\p{Cs}$/gu, "");
  return marked(`${start ? "…" : ""}${cut}${start + length < line.length ? "…" : ""}`, patterns);
}
