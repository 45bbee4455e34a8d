// Working the map by mouse, touch and keyboard: pan, zoom, hover, click and lasso.

import { CLOSED, go, showTopic, state } from "../address.js";
import { iconButton } from "../controls.js";
import { nodeAt, quoteOf, run, topicOf } from "../data.js";
import { byId, el, fill } from "../dom.js";
import { clamp } from "../format.js";
import { pictureButton } from "../picture.js";
import { dot, inTheirScript, theirs } from "../pieces.js";
import { excerpt, searchPatterns } from "../search.js";
import { openTopic } from "../selection.js";
import { camera, flyTo, frameOf, home, panBy, toMap, viewport, zoomAt } from "./camera.js";
import { canvas, drawRings, scene } from "./map.js";
import { mapPicture } from "./picture.js";
import { pointRadius } from "./points.js";

const ZOOM_STEP = 1.6;
const PAN_STEP = 60;
/** In pixels: how far a click may slip, and how near to a point it must be. */
const [SLIP, MOUSE_REACH, FINGER_REACH] = [8, 10, 22];
/** An address holds no more of a lasso. */
const MOST_CORNERS = 40;

/** @type {Map<number, Pair>} */
const pointers = new Map();
/** The latest press: how far it has travelled, and a lasso's outline. */
let gesture = { travelled: 0, isTouch: false, outline: /** @type {Pair[] | null} */ (null) };
let isLassoArmed = false;

/** @param {MouseEvent} event @returns {Pair} */
function pixelOf(event) {
  const box = canvas.getBoundingClientRect();
  return [event.clientX - box.left, event.clientY - box.top];
}

/** @param {Pair} first @param {Pair} second */
const apart = (first, second) => Math.hypot(first[0] - second[0], first[1] - second[1]);

/** @param {Pair} pixel @param {number} reach */
function pointNear(pixel, reach) {
  const [x, y] = toMap(pixel);
  let [nearest, least] = [/** @type {number | null} */ (null), (reach / frameOf().scale) ** 2];
  for (const point of scene.lit) {
    const distance = (run.points.x[point] - x) ** 2 + (run.points.y[point] - y) ** 2;
    if (distance < least) [nearest, least] = [point, distance];
  }
  return nearest;
}

/** A point right under a mouse wins over a name, unless points are so dense that one always is. @param {Pair} pixel @param {boolean} isTouch */
function targetAt(pixel, isTouch) {
  const inset = isTouch ? 0 : 4;
  const label = scene.labels.find(
    ({ x, y, halfWidth, halfHeight }) =>
      Math.abs(pixel[0] - x) < halfWidth - inset && Math.abs(pixel[1] - y) < halfHeight - inset,
  );
  const radius = pointRadius(frameOf());
  if (label && (isTouch || radius < 4)) return { label, point: null };
  const point = pointNear(pixel, label ? radius : isTouch ? FINGER_REACH : MOUSE_REACH);
  return { label: point === null ? label : undefined, point };
}

/** @param {Pair | null} pixel */
function hover(pixel) {
  const { label, point } = pixel ? targetAt(pixel, false) : { label: undefined, point: null };
  const tooltip = byId("tooltip");
  canvas.classList.toggle("pointing", Boolean(label) || point !== null);
  tooltip.hidden = point === null;
  if (point !== scene.hovered && point !== null) {
    const topic = topicOf(nodeAt(point));
    const text = excerpt(quoteOf(point), 240, searchPatterns(state.query));
    fill(
      tooltip,
      el("strong", dot(topic), theirs(topic.name)),
      run.texts && el("p", inTheirScript(), text),
    );
  }
  scene.hovered = point;
  drawRings();
  if (!pixel || point === null) return;
  /** @param {number} at @param {number} size @param {number} room */
  const beside = (at, size, room) => Math.max(at + 16 + size > room ? at - 16 - size : at + 16, 4);
  const left = beside(pixel[0], tooltip.offsetWidth, viewport.width);
  tooltip.style.translate = `${left}px ${beside(pixel[1], tooltip.offsetHeight, viewport.height)}px`;
}

/** @param {number | null} point */
function openPoint(point) {
  if (point === null) return;
  const doc = run.points.doc[point];
  const part = run.summary.hasMentions ? point - run.docs.first[doc] : null;
  if (run.summary.text) go({ row: run.docs.row[doc], part });
  else showTopic(topicOf(nodeAt(point)));
}

/**
 * A tap ends in a click. Acting any earlier would let that click press whatever had just opened.
 * @param {MouseEvent} event
 */
function onClick(event) {
  if (gesture.travelled >= SLIP) return;
  const { label, point } = targetAt(pixelOf(event), gesture.isTouch);
  if (label) showTopic(label.topic);
  else if (point !== null) openPoint(point);
  else if (openTopic() || state.row) go(CLOSED);
}

/** @param {Pair[]} outline */
function selectWithin(outline) {
  const corners = outline.filter((_, at) => at % Math.ceil(outline.length / MOST_CORNERS) === 0);
  const area = corners.flatMap(toMap).map((position) => Number(position.toFixed(4)));
  if (corners.length >= 3) go({ row: null, part: null, page: 0, area });
}

/** @param {boolean} isArmed */
function armLasso(isArmed) {
  isLassoArmed = isArmed;
  canvas.classList.toggle("lassoing", isArmed);
  fill(
    byId("map-tools"),
    iconButton("plus", "Zoom in", () => zoomAt(ZOOM_STEP)),
    iconButton("minus", "Zoom out", () => zoomAt(1 / ZOOM_STEP)),
    iconButton("fit", "Show the whole map", () => flyTo(home())),
    iconButton("lasso", "Select an area (or hold Shift and drag)", () => armLasso(!isArmed), {
      "aria-pressed": isArmed,
    }),
    pictureButton("Map of the topics", () => mapPicture(camera)),
  );
  const each = `${run.isSampled ? "sampled " : ""}${run.summary.hasMentions ? "mention" : "document"}`;
  byId("map-hint").textContent = isArmed
    ? "Draw around the points to select."
    : `Each point is a ${each}. Similar ones lie close together.`;
}

/** @returns {boolean} Whether it was armed. */
export function disarmLasso() {
  const wasArmed = isLassoArmed;
  if (wasArmed) armLasso(false);
  return wasArmed;
}

/** @param {PointerEvent} event */
function onPointerDown(event) {
  if (event.button) return;
  canvas.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, pixelOf(event));
  const isAlone = pointers.size === 1;
  const outline = isAlone && (isLassoArmed || event.shiftKey) ? [pixelOf(event)] : null;
  gesture = { travelled: isAlone ? 0 : Infinity, isTouch: event.pointerType === "touch", outline };
}

/** @param {PointerEvent} event */
function onPointerMove(event) {
  const [now, before] = [pixelOf(event), pointers.get(event.pointerId)];
  if (!before) return hover(now);
  const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
  pointers.set(event.pointerId, now);
  gesture.travelled += apart(now, before);
  hover(null);
  if (other) zoomAt(apart(now, other) / (apart(before, other) || 1), other);
  else if (!gesture.outline) panBy(now[0] - before[0], now[1] - before[1]);
  else if (apart(now, gesture.outline[gesture.outline.length - 1]) > 4) {
    gesture.outline.push(now);
    byId("lasso").setAttribute("points", gesture.outline.join(" "));
  }
}

/** @param {PointerEvent} event */
function onPointerEnd(event) {
  if (!pointers.delete(event.pointerId)) return;
  byId("lasso").removeAttribute("points");
  if (event.type === "pointerup" && gesture.outline && gesture.travelled >= SLIP) {
    selectWithin(gesture.outline);
    armLasso(false);
  }
  hover(null);
}

/** @param {WheelEvent} event */
function onWheel(event) {
  // Where the page itself scrolls, a plain wheel belongs to it.
  if (!event.ctrlKey && !event.metaKey && matchMedia("(max-width: 1099px)").matches) return;
  event.preventDefault();
  const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
  zoomAt(Math.exp(-clamp(pixels * (event.ctrlKey ? 0.01 : 0.0025), -0.5, 0.5)), pixelOf(event));
  hover(null);
}

/** @type {Record<string, () => unknown>} */
const KEYS = {
  ArrowLeft: () => panBy(PAN_STEP, 0),
  ArrowRight: () => panBy(-PAN_STEP, 0),
  ArrowUp: () => panBy(0, PAN_STEP),
  ArrowDown: () => panBy(0, -PAN_STEP),
  "+": () => zoomAt(ZOOM_STEP),
  "=": () => zoomAt(ZOOM_STEP),
  "-": () => zoomAt(1 / ZOOM_STEP),
  0: () => flyTo(home()),
  Enter: () => openPoint(pointNear([viewport.width / 2, viewport.height / 2], Infinity)),
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (!(event.key in KEYS) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  KEYS[event.key]();
}

export function wireGestures() {
  canvas.addEventListener("pointerdown", onPointerDown);
  canvas.addEventListener("pointermove", onPointerMove);
  canvas.addEventListener("pointerup", onPointerEnd);
  canvas.addEventListener("pointercancel", onPointerEnd);
  canvas.addEventListener("pointerleave", () => hover(null));
  canvas.addEventListener("click", onClick);
  canvas.addEventListener("wheel", onWheel, { passive: false });
  canvas.addEventListener("keydown", onKey);
  armLasso(false);
}
