// Drawing what the camera sees.

import { state } from "../address.js";
import { docInRow, nodeAt, pointsOf, run } from "../data.js";
import { byId, el, fill, svg } from "../dom.js";
import { range } from "../format.js";
import { tint } from "../pieces.js";
import { openTopic, selection } from "../selection.js";
import { isDark } from "../theme.js";
import { camera, flyTo, frameOf, home, jumpTo, viewOf, viewport } from "./camera.js";
import { labelNode, placeLabels } from "./labels.js";
import { litPoints } from "./picture.js";
import { glowPlace, litRadius, paintGlow, pixelColours, pointRadius, stamp } from "./points.js";

export const canvas = el("canvas", {
  id: "points",
  tabindex: 0,
  role: "application",
  "data-key": "map",
  "aria-label": "Map. Arrow keys move, plus and minus zoom, Enter opens the point at the centre.",
});
const glow = el("canvas", { id: "glow" });

export const scene = {
  /** @type {number[]} */ all: [],
  /** @type {number[]} */ lit: [],
  /** @type {Label[]} */ labels: [],
  /** @type {number | null} */ hovered: null,
};
/** What the lit points, and the camera's last flight, were for. */
const shown = { selection: {}, topic: {}, id: /** @type {number | null} */ (null), points: {} };
/** @type {ImageData | null} */
let image = null;
let [nextFrame, isGlowing] = [0, false];

const theme = () => (isDark() ? "dark" : "light");

export function mapSection() {
  const section = el(
    "section",
    { id: "map", "aria-label": "Map" },
    el("div", { id: "backdrop", "aria-hidden": true }, glow),
    canvas,
    svg(
      "svg",
      { id: "overlay", "aria-hidden": true },
      svg("g", { id: "names" }),
      svg("g", { id: "rings" }),
      svg("polygon", { id: "lasso" }),
    ),
    el("div", { id: "map-tools" }),
    el("p", { id: "map-hint" }),
    el("div", { id: "tooltip", hidden: true }),
  );
  new ResizeObserver(() => {
    const { clientWidth: width, clientHeight: height } = section;
    if (!width || !height) return;
    const isFirst = !viewport.width;
    Object.assign(viewport, { width, height });
    if (isFirst && openTopic()) jumpTo(viewOf(scene.lit));
    drawMap();
  }).observe(section);
  viewport.onMove = requestDraw;
  addEventListener("themed", () => {
    isGlowing = false;
    requestDraw();
  });
  return section;
}

/** Light the selected points of the open topic, and fly to a topic that was just opened. */
export function updateMap() {
  const { x, y } = run.points;
  if (shown.points !== run.points) {
    scene.all = range(x.length);
    scene.hovered = null;
    viewport.extent = [x, y].map((axis) => axis.reduce((most, at) => Math.max(most, at), 0));
    if (camera.zoom === 1) jumpTo(home());
  }
  const topic = openTopic() ?? run;
  if (shown.selection !== selection() || shown.topic !== topic)
    [scene.lit, isGlowing] = [litPoints(), false];
  if (shown.id !== state.topic) flyTo(openTopic() ? viewOf(scene.lit) : home());
  Object.assign(shown, { selection: selection(), topic, id: state.topic, points: run.points });
  requestDraw();
}

function requestDraw() {
  nextFrame ||= requestAnimationFrame(drawMap);
}

function drawMap() {
  cancelAnimationFrame(nextFrame);
  nextFrame = 0;
  if (!byId("map").clientWidth || !viewport.width) return;
  const [frame, colours] = [frameOf(), pixelColours(run.summary.palette[theme()])];
  byId("map").classList.toggle("zoomed", camera.zoom > 1);
  drawPoints(frame, colours, Math.min(devicePixelRatio, 2));
  if (!isGlowing) paintGlow(glow, scene.lit, colours);
  isGlowing = true;
  const { x, y, side, opacity } = glowPlace(frame, camera.zoom);
  glow.style.cssText = opacity
    ? `left: ${x}px; top: ${y}px; width: ${side}px; opacity: ${opacity}`
    : "display: none";
  const hint = { x: 0, y: frame.height, halfWidth: 380, halfHeight: 28 };
  const tools = { x: frame.width - 95, y: 26, halfWidth: 95, halfHeight: 26 };
  scene.labels = placeLabels(frame, camera.zoom, camera.zoom > 1 ? [tools] : [tools, hint]);
  fill(
    byId("names"),
    scene.labels.map((label) => labelNode(label, theme())),
  );
  drawRings();
}

/** @param {Frame} frame @param {Uint32Array} colours @param {number} density Device pixels for each pixel. */
function drawPoints(frame, colours, density) {
  const [width, height] = [Math.ceil(frame.width * density), Math.ceil(frame.height * density)];
  if (image?.width !== width || image.height !== height) {
    Object.assign(canvas, { width, height });
    image = new ImageData(width, height);
  }
  const dense = {
    width,
    height,
    scale: frame.scale * density,
    left: frame.left * density,
    top: frame.top * density,
  };
  image.data.fill(0);
  if (scene.lit.length < scene.all.length) {
    const grey = colours.map(() => colours[run.none.place]);
    stamp(image, scene.all, grey, dense, 0.85 * pointRadius(frame) * density, 0.3);
  }
  const radius = litRadius(frame, scene.lit.length);
  stamp(image, scene.lit, colours, dense, radius * density, radius < 1 ? 0.6 : 0.8);
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}

/** Rings around the open document's points and the one under the pointer. */
export function drawRings() {
  const [{ scale, left, top }, doc, { x, y }] = [frameOf(), docInRow(state.row), run.points];
  const ringed = [
    ...(doc < 0 ? [] : pointsOf(doc)),
    ...(scene.hovered === null ? [] : [scene.hovered]),
  ];
  const rings = ringed.map((at) =>
    svg("circle", {
      cx: x[at] * scale + left,
      cy: y[at] * scale + top,
      r: 6,
      style: tint(nodeAt(at)),
    }),
  );
  fill(byId("rings"), rings);
}
