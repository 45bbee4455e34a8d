// Which part of the map is in view.

import { run } from "../data.js";
import { clamp } from "../format.js";

const MOST_ZOOM = 200;
const FLIGHT_MILLISECONDS = 450;

/** @typedef {{ x: number, y: number, zoom: number }} Camera */

/** The size of the map on the screen in pixels, and of its points in their own units. */
export const viewport = { width: 0, height: 0, extent: [0, 0], onMove: () => {} };
export const camera = { x: 0, y: 0, zoom: 1 };
let flight = 0;

/** @returns {Camera} */
export const home = () => ({ x: viewport.extent[0] / 2, y: viewport.extent[1] / 2, zoom: 1 });

/** Pixels for one unit of the map when all of it is in view. @param {number} width @param {number} height */
function homeScale(width, height) {
  const margin = clamp(width * (run.points.x.length < 200 ? 0.13 : 0.07), 14, 130);
  const [across, down] = viewport.extent.map((side) => Math.max(side, 0.2));
  return Math.max(Math.min((width - 2 * margin) / across, (height - 1.4 * margin - 16) / down), 1);
}

/** @param {{ width: number, height: number }} [size] @param {Camera} [from] @returns {Frame} */
export function frameOf({ width, height } = viewport, from = camera) {
  const scale = homeScale(width, height) * from.zoom;
  return {
    scale,
    left: width / 2 - from.x * scale,
    top: height / 2 - from.y * scale,
    width,
    height,
  };
}

/** @param {Pair} pixel @returns {Pair} */
export function toMap([x, y]) {
  const { scale, left, top } = frameOf();
  return [(x - left) / scale, (y - top) / scale];
}

/** @param {Partial<Camera>} change */
function moveCamera(change) {
  Object.assign(camera, change);
  camera.x = clamp(camera.x, 0, viewport.extent[0]);
  camera.y = clamp(camera.y, 0, viewport.extent[1]);
  viewport.onMove();
}

/** Move at once, ending any flight. @param {Partial<Camera>} goal */
export function jumpTo(goal) {
  cancelAnimationFrame(flight);
  moveCamera(goal);
}

/** Zoom, keeping what is at this pixel in place. @param {number} factor @param {Pair} [pixel] */
export function zoomAt(factor, pixel = [viewport.width / 2, viewport.height / 2]) {
  const [x, y] = toMap(pixel);
  const zoom = clamp(camera.zoom * factor, 1, MOST_ZOOM);
  const kept = camera.zoom / zoom;
  jumpTo(
    zoom === 1 ? home() : { zoom, x: x + (camera.x - x) * kept, y: y + (camera.y - y) * kept },
  );
}

/** @param {number} pixelsX @param {number} pixelsY */
export function panBy(pixelsX, pixelsY) {
  const { scale } = frameOf();
  jumpTo({ x: camera.x - pixelsX / scale, y: camera.y - pixelsY / scale });
}

/** @param {Camera} goal */
export function flyTo(goal) {
  cancelAnimationFrame(flight);
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return moveCamera(goal);
  const [from, began] = [{ ...camera }, performance.now()];
  const step = () => {
    const left = (1 - Math.min((performance.now() - began) / FLIGHT_MILLISECONDS, 1)) ** 3;
    /** @param {number} start @param {number} end */
    const between = (start, end) => end + (start - end) * left;
    const zoom = 1 / between(1 / from.zoom, 1 / goal.zoom);
    moveCamera({ x: between(from.x, goal.x), y: between(from.y, goal.y), zoom });
    if (left) flight = requestAnimationFrame(step);
  };
  step();
}

/** A view of most of these points, with their surroundings. @param {number[]} points @returns {Camera} */
export function viewOf(points) {
  const { width, height } = viewport;
  if (!points.length || !width) return home();
  const [across, down] = [run.points.x, run.points.y].map((axis) => {
    const sorted = Float32Array.from(points, (point) => axis[point]).sort();
    const strays = Math.floor(sorted.length * 0.08);
    const [low, high] = [sorted[strays], sorted[sorted.length - 1 - strays]];
    return { middle: (low + high) / 2, span: high - low + 1e-6 };
  });
  const fit = Math.min(width / across.span, height / down.span) / homeScale(width, height);
  const zoom = Math.min(0.5 * fit, Math.log10(run.points.x.length + 10));
  return zoom > 1.2 ? { x: across.middle, y: down.middle, zoom } : home();
}
