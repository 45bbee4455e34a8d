// Unpacking what the file holds. A document is an index into the columns of `docs` and `texts`.

const report = JSON.parse(byId("summary").textContent);
const SAMPLED = report.held < report.total;
/** A run on a cluster keeps only a sample, from which its trends and groups are counted too. */
const POOLED = report.tabled < report.total;
const TABLED = POOLED ? `a sample of ${number(report.tabled)} different texts` : "all documents";
/** The topic index of documents that have none. */
const NONE = report.topics.length;
const STATUSES = ["ok", "no_fit", "empty", "unreadable"];
const EVERY_DOC = Array.from({ length: report.held }, (_, doc) => doc);

function fromBase64(text) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

function inflate(element) {
  const packed = new Response(fromBase64(element.textContent));
  return new Response(packed.body.pipeThrough(new DecompressionStream("deflate")));
}

async function loadColumns() {
  const bytes = new Uint8Array(await inflate(document.querySelector(".columns")).arrayBuffer());
  const count = report.held;
  const column = (place) =>
    new Uint32Array(count).map((_, doc) => {
      const at = 4 * count * place + doc;
      const high = bytes[at + 2 * count] | (bytes[at + 3 * count] << 8);
      return bytes[at] | (bytes[at + count] << 8) | (high << 16);
    });
  const columns = Object.fromEntries(report.columns.map((name, at) => [name, column(at)]));
  const position = (stored) => new Float32Array(stored).map((at) => (at ? (at - 1) / 65534 : NaN));
  return { ...columns, x: position(columns.x), y: position(columns.y) };
}

const docs = await loadColumns();

/** Null until `loadTexts` ends, which the map does not wait for, and in a report without text. */
let texts = null;

async function loadTexts() {
  const pieces = [];
  for (const element of document.querySelectorAll(".texts")) {
    pieces.push(await inflate(element).json());
    element.remove();
  }
  const column = (at) => [].concat(...pieces.map((piece) => piece[at]));
  const cells = report.text.cells.map((_, at) => column(3 + at));
  texts = { text: column(0), id: column(1), words: column(2), cells };
}
