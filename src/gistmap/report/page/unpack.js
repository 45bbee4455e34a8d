// Reading what `report/packing.py` has packed.

/** @param {string} text */
function fromBase64(text) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

/** @param {string} packed */
const inflate = (packed) =>
  new Response(
    new Response(fromBase64(packed)).body?.pipeThrough(new DecompressionStream("deflate")),
  );

/** @param {PackedTable} table @returns {Promise<(name: string) => Uint32Array>} Zeros for a column that it lacks. */
export async function unpackTable({ names, length, data }) {
  const bytes = new Uint8Array(await inflate(data).arrayBuffer());
  return (name) => {
    const [column, first] = [new Uint32Array(length), 4 * length * names.indexOf(name)];
    for (let row = 0, at = first; first >= 0 && row < length; row++, at++) {
      const high = bytes[at + 2 * length] | (bytes[at + 3 * length] << 8);
      column[row] = bytes[at] | (bytes[at + length] << 8) | (high << 16);
    }
    return column;
  };
}

/** @param {Iterable<string>} packed @returns {Promise<Texts>} */
export async function unpackTexts(packed) {
  /** @type {string[][][]} */
  const pieces = [];
  for (const piece of packed) pieces.push(await inflate(piece).json());
  const [text, id, ...cells] = pieces[0].map((_, at) => pieces.flatMap((piece) => piece[at]));
  return { text, id, cells };
}
