// Names on the map: parents from afar, then topics, then subtopics. None overlaps another.

import { nodeAt, run } from "../data.js";
import { el, svg } from "../dom.js";
import { clamp, largest, ratio, sum } from "../format.js";
import { colourOf, inTheirScript } from "../pieces.js";
import { countOf, openTopic, pointsIn, selection } from "../selection.js";
import { viewport } from "./camera.js";
import { pointRadius } from "./points.js";
import { spotOf } from "./spots.js";

/** In square pixels. */
const ROOM_PER_NAME = 6000;
const LINE_HEIGHT = 1.18;
const LONGEST_NAME = 48;
/** In multiples of the font size. A wider name goes on two lines. */
const WIDEST_LINE = 8.5;
const SANS = 'system-ui, -apple-system, "Segoe UI", "Noto Sans", sans-serif';
const SERIF = 'ui-serif, Charter, Georgia, "Noto Serif", serif';
const COLOURS = {
  light: { ink: "#1d1c1a", muted: "#6a675f", paper: "#fbfaf7" },
  dark: { ink: "#ecebe7", muted: "#9ea2aa", paper: "#111317" },
};
const ruler = /** @type {CanvasRenderingContext2D} */ (el("canvas").getContext("2d"));
/** @type {Map<string, { lines: string[], width: number }>} */
const shapes = new Map();
/** For each selection, its points by node. @type {WeakMap<object, Map<Topic, Spot | null>>} */
const spots = new WeakMap();

/** @param {WantedLabel["kind"]} kind */
const fontOf = (kind) => ({
  "font-family": kind === "parent" ? SERIF : SANS,
  "font-weight": kind === "parent" || kind === "topic" ? 600 : 400,
});

/** A name on one or two balanced lines, and its width at a font size of one. @param {WantedLabel} label */
function shapeOf({ topic: { name }, kind }) {
  const known = shapes.get(`${kind} ${name}`);
  if (known) return known;
  ruler.font = `600 100px ${fontOf(kind)["font-family"]}`;
  /** @param {string[]} lines */
  const width = (lines) => largest(lines.map((line) => ruler.measureText(line).width)) / 100;
  const letters = [...name];
  const short =
    letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME - 2).join("")}…` : name;
  const breaks = width([short]) > WIDEST_LINE ? [...short.matchAll(/ |(?<=[、，])/g)] : [];
  const splits = breaks.map(({ index }) => [short.slice(0, index), short.slice(index).trim()]);
  const [lines] = [[short], ...splits].sort((first, second) => width(first) - width(second));
  const shape = { lines, width: width(lines) };
  shapes.set(`${kind} ${name}`, shape);
  return shape;
}

/** Where a node's name goes: among its selected points. @param {Topic} node */
function placeOf(node) {
  if (node.at && !selection().isFiltered) return node.at;
  if (!spots.has(selection())) {
    /** @type {Map<Topic, number[]>} */
    const inside = new Map(run.nodes.map((each) => [each, []]));
    for (const point of pointsIn())
      for (const each of nodeAt(point).path) inside.get(each)?.push(point);
    spots.set(selection(), new Map([...inside].map(([each, points]) => [each, spotOf(points)])));
  }
  return spots.get(selection())?.get(node);
}

/** A parent is named at the child that is nearest to its other documents. @param {Topic} parent */
function middleChild({ children }) {
  /** @param {Spot} spot */
  const far = ([x, y]) =>
    sum(children.map(({ at, size }) => (at ? size * Math.hypot(x - at[0], y - at[1]) : 0)));
  return children.flatMap(({ at }) => (at ? [at] : [])).sort((a, b) => far(a) - far(b))[0];
}

/** The names that could be shown, most wanted first. @param {Frame} frame @param {number} zoom @returns {WantedLabel[]} */
function wantedLabels({ scale }, zoom) {
  const [open, { isFiltered }] = [openTopic(), selection()];
  const area = scale ** 2 * Math.max(viewport.extent[0] * viewport.extent[1], 0.2);
  const live = run.topics.filter(countOf).sort((a, b) => countOf(b) - countOf(a));
  const most = largest(live.map(countOf));
  const [least, more] = live.length > 12 ? [10.5, 4] : [13, 5];
  /** @param {Topic} topic @param {WantedLabel["kind"]} kind @param {Spot | null} [at] @returns {WantedLabel[]} */
  const label = (topic, kind, at = placeOf(topic)) => {
    const own = least + more * Math.sqrt(ratio(countOf(topic), most)) + Math.min(zoom - 1, 2);
    return at
      ? [{ topic, kind, at, size: { topic: own, parent: 16, subtopic: 12, faded: 12 }[kind] }]
      : [];
  };
  if (open) {
    const named = open.level === "parent" ? open.children : [open];
    const parts =
      open.level === "parent" ? [] : open.children.filter(({ name }) => name !== open.name);
    return [
      ...named.filter(countOf).flatMap((topic) => label(topic, "topic")),
      ...parts.filter(countOf).flatMap((part) => label(part, "subtopic")),
      ...live.filter((topic) => !named.includes(topic)).flatMap((topic) => label(topic, "faded")),
    ];
  }
  const crowding = isFiltered || live.length <= 15 ? 0 : (live.length * ROOM_PER_NAME) / area;
  const parents = crowding > 1 ? run.nodes.filter(({ level }) => level === "parent") : [];
  /** @param {Topic} topic */
  const isSpokenFor = ({ parent, name }) =>
    parent && parents.includes(parent) && (parent.name === name || crowding > 2.5);
  const mentions = sum(live.map(countOf));
  /** @param {Topic} topic */
  const isRoomy = (topic) =>
    !isFiltered && (area * topic.size) / mentions > 4 * ROOM_PER_NAME * topic.children.length;
  const parts = live
    .filter((topic) => live.length === 1 || isRoomy(topic))
    .flatMap((topic) => topic.children.filter(({ name }) => name !== topic.name));
  return [
    ...parents
      .toSorted((a, b) => b.size - a.size)
      .flatMap((parent) => label(parent, "parent", middleChild(parent) ?? null)),
    ...live.filter((topic) => !isSpokenFor(topic)).flatMap((topic) => label(topic, "topic")),
    ...parts.flatMap((part) => label(part, "subtopic")),
  ];
}

/**
 * Each name that finds room at or beside its spot.
 * @param {Frame} frame
 * @param {number} zoom
 * @param {Box[]} avoid
 */
export function placeLabels(frame, zoom, avoid) {
  const [{ scale, left, top, width, height }, wanted] = [frame, wantedLabels(frame, zoom)];
  const fontScale = width < 520 ? 0.88 : 1;
  // Where parents are named the map is crowded, and names need more air to be read.
  const air = wanted[0]?.kind === "parent" && width > 520 ? 7 : 2;
  /** @type {Label[]} */
  const placed = [];
  /** @param {Box} box */
  const isFree = (box) =>
    box.y > box.halfHeight &&
    box.y < height - box.halfHeight &&
    [avoid, placed].every((boxes) =>
      boxes.every(
        (other) =>
          Math.abs(box.x - other.x) > box.halfWidth + other.halfWidth ||
          Math.abs(box.y - other.y) > box.halfHeight + other.halfHeight,
      ),
    );
  for (const label of wanted) {
    const [spotX, y] = [label.at[0] * scale + left, label.at[1] * scale + top];
    if (spotX < 0 || spotX > width || y < 0 || y > height) continue;
    const size = Math.max(Math.round(label.size * fontScale), 11); // Whole sizes reuse drawn glyphs.
    const { lines, width: length } = shapeOf(label);
    const halfWidth = (length * size) / 2 + 4 + air;
    const halfHeight = (lines.length * size * LINE_HEIGHT) / 2 + 2 + air;
    const x = clamp(spotX, halfWidth, width - halfWidth);
    // A name would hide a tight knot of points, so it tries above and below first.
    const spread = label.at[2] * scale;
    const clear = halfHeight + 1.2 * spread;
    const shifts =
      spread < 6.5 * pointRadius(frame) ? [-clear, clear, 0] : [0, -halfHeight, halfHeight];
    const box = shifts.map((shift) => ({ x, y: y + shift, halfWidth, halfHeight })).find(isFree);
    if (box) placed.push({ ...label, ...box, size, lines });
  }
  return placed;
}

/** A third of the first colour in the second. @param {string} tint @param {string} ink */
function tinted(tint, ink) {
  const bytes = [1, 3, 5].map((at) => {
    const [part, rest] = [tint, ink].map((hex) => parseInt(hex.slice(at, at + 2), 16));
    return Math.round((part + 2 * rest) / 3);
  });
  return `rgb(${bytes.join(", ")})`;
}

/** Needs no style sheet, so that it can be saved. @param {Label} label @param {"light" | "dark"} theme */
export function labelNode({ topic, kind, x, y, size, lines }, theme) {
  const { ink, muted, paper } = COLOURS[theme];
  const own = tinted(run.summary.palette[theme][colourOf(topic)], ink);
  /** @param {number} at */
  const lineY = (at) => y + (at - (lines.length - 1) / 2) * size * LINE_HEIGHT + 0.35 * size;
  return svg(
    `g.${kind}`,
    fontOf(kind),
    { "font-size": size, "text-anchor": "middle", "data-id": topic.id },
    {
      fill: { topic: own, subtopic: own, parent: ink, faded: muted }[kind],
      "paint-order": "stroke",
    },
    { stroke: paper, "stroke-width": 4, "stroke-opacity": 0.92, "stroke-linejoin": "round" },
    lines.map((line, at) => svg("text", { x, y: lineY(at), lang: inTheirScript().lang }, line)),
  );
}
