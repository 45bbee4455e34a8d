// Names on the map: parents from afar, then topics, then subtopics. None overlaps another.

const ROOM_PER_NAME = 6000;

const LINE_HEIGHT = 1.18;
const ruler = el("canvas").getContext("2d");
const FONTS = [document.body, document.querySelector("#masthead h1")].map(
  (node) => `600 100px ${getComputedStyle(node).fontFamily}`,
);
const shapes = new Map();

/** A name on one or two balanced lines, and its width at a font size of one. */
function nameShape({ name, kind }) {
  const key = `${kind} ${name}`;
  if (shapes.has(key)) return shapes.get(key);
  ruler.font = FONTS[kind === "parent" ? 1 : 0];
  const width = (lines) => largest(lines.map((line) => ruler.measureText(line).width)) / 100;
  const letters = [...name];
  const short = letters.length > 48 ? `${letters.slice(0, 46).join("")}…` : name;
  const breaks = width([short]) > 8.5 ? [...short.matchAll(/ |(?<=[、，])/g)] : [];
  const splits = breaks.map(({ index }) => [short.slice(0, index), short.slice(index).trim()]);
  const [lines] = [[short], ...splits].sort((first, second) => width(first) - width(second));
  shapes.set(key, { lines, width: width(lines) });
  return shapes.get(key);
}

/** The names that could be shown, most wanted first. `area` is the whole map's, in pixels. */
function wantedNames(area, zoom) {
  const count = (each) => countIn(selection.counts, each);
  const live = topics
    .filter((topic) => topic.at && count(topic))
    .sort((a, b) => count(b) - count(a));
  const [least, range] = live.length > 12 ? [10.5, 4] : [13, 5];
  const size = (topic) =>
    least + range * Math.sqrt(count(topic) / count(live[0])) + Math.min(zoom - 1, 2);
  const inFocus = (topic) => !subject() || subject().parts.includes(topic.parts[0]);
  const topicName = (topic) => ({
    ...topic,
    at: selection.filtered ? selectedSpots().get(topic) : topic.at,
    kind: inFocus(topic) ? "topic" : "faded",
    size: inFocus(topic) ? size(topic) : 12,
    open: () => showTopic(topic),
  });
  const roomy = (topic) =>
    (area * topic.size) / report.total > 4 * ROOM_PER_NAME * topic.subtopics.length;
  const divided = live.filter(
    (topic) =>
      !selection.filtered &&
      inFocus(topic) &&
      (topic === subject() || topics.length === 1 || roomy(topic)),
  );
  const crowding =
    subject() || selection.filtered || !hasHierarchy() ? 0 : (live.length * ROOM_PER_NAME) / area;
  const broad = crowding > 1 && live.length > 15 ? parentNames() : [];
  const spokenFor = (topic) =>
    broad.some(
      (parent) => parent.name === topic.name || (crowding > 2.5 && parent.id === topic.parent),
    );
  return [
    ...broad,
    ...live.filter((topic) => inFocus(topic) && !spokenFor(topic)).map(topicName),
    ...divided.flatMap(subtopicNames),
    ...live.filter((topic) => !inFocus(topic)).map(topicName),
  ].filter((each) => each.at);
}

/** Under a filter, a name goes to its topic's most central selected point. */
function selectedSpots() {
  if (selection.spots) return selection.spots;
  const spots = new Map();
  for (const doc of selection.docs) {
    const topic = topicAt[docs.topic[doc]];
    const off = ([x, y]) => Math.hypot(x - topic.at[0], y - topic.at[1]);
    const few = countIn(selection.counts, topic) < 10;
    const spot = topic.at && [docs.x[doc], docs.y[doc], few ? 0 : topic.at[2]];
    if (spot && off(spot) < (spots.has(topic) ? off(spots.get(topic)) : Infinity))
      spots.set(topic, spot);
  }
  return (selection.spots = spots);
}

function parentNames() {
  const name = (parent) => ({
    id: parent.id,
    name: parent.name,
    at: middleChild(parent)?.at,
    kind: "parent",
    size: 16,
    open: () => showParent(parent),
  });
  return parents.filter((parent) => parent.children.length > 1).map(name);
}

/** The child that is nearest to the parent's other documents. */
function middleChild(parent) {
  const placed = parent.children.filter((child) => child.at);
  const far = ({ at }) =>
    sum(placed.map((other) => other.size * Math.hypot(at[0] - other.at[0], at[1] - other.at[1])));
  return placed.map((child) => [far(child), child]).sort((a, b) => a[0] - b[0])[0]?.[1];
}

const subtopicNames = (topic) =>
  topic.subtopics
    .filter((part) => part.name !== topic.name)
    .map((part) => ({
      ...part,
      colour: topic.colour,
      kind: "subtopic",
      size: 12,
      open: () => showTopic(topic, part.id),
    }));

/** Each name that finds room at or beside its spot, with its box. `avoid` lists boxes in use. */
function placeNames(wanted, { scale, left, top, width, height }, avoid) {
  const taken = [...avoid];
  const fontScale = width < 520 ? 0.88 : 1;
  // Where parents are named the map is crowded, and names need more air to be read.
  const air = wanted[0]?.kind === "parent" && width > 520 ? 7 : 2;
  const free = (box) =>
    box.y > box.halfHeight &&
    box.y < height - box.halfHeight &&
    taken.every(
      (other) =>
        Math.abs(box.x - other.x) > box.halfWidth + other.halfWidth ||
        Math.abs(box.y - other.y) > box.halfHeight + other.halfHeight,
    );
  for (const name of wanted) {
    const [spotX, y] = [name.at[0] * scale + left, name.at[1] * scale + top];
    if (spotX < 0 || spotX > width || y < 0 || y > height) continue;
    const size = Math.max(Math.round(name.size * fontScale), 11); // Whole sizes reuse drawn glyphs.
    const shape = nameShape(name);
    const halfWidth = (shape.width * size) / 2 + 4 + air;
    const halfHeight = (shape.lines.length * size * LINE_HEIGHT) / 2 + 2 + air;
    const x = clamp(spotX, halfWidth, width - halfWidth);
    // A name would hide a tight knot of points, so it tries above and below first.
    const spread = name.at[2] * scale;
    const clear = halfHeight + 1.2 * spread;
    const shifts =
      spread < 6.5 * pointRadius(PLACED.length) ? [-clear, clear, 0] : [0, -halfHeight, halfHeight];
    const boxes = shifts.map((shift) => ({ x, y: y + shift, halfWidth, halfHeight }));
    const box = boxes.find(free);
    if (box) taken.push({ ...name, ...box, size, lines: shape.lines });
  }
  return taken.slice(avoid.length);
}

function nameNode(name) {
  const { x, y, size, lines } = name;
  const lineY = (at) => y + (at - (lines.length - 1) / 2) * size * LINE_HEIGHT + 0.35 * size;
  const spans = lines.map((line, at) =>
    svg("text", { x, y: lineY(at), lang: inTheirScript().lang }, line),
  );
  return svg(`g.${name.kind}`, { style: `${tint(name)}; font-size: ${size}px` }, spans);
}
