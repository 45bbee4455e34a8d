// The map as a drawing that scales, for paper and for slides.

import { state } from "../address.js";
import { nodeAt, run } from "../data.js";
import { el, svg } from "../dom.js";
import { range } from "../format.js";
import { colourOf } from "../pieces.js";
import { isInArea, openTopic, pointsIn } from "../selection.js";
import { frameOf, home } from "./camera.js";
import { labelNode, placeLabels } from "./labels.js";
import { glowPlace, litRadius, paintGlow, pixelColours, pointRadius } from "./points.js";

const SIZE = { width: 960, height: 640 };

/** The selected points of the open topic. */
export function litPoints() {
  const points = pointsIn(openTopic());
  return state.area.length ? points.filter(isInArea) : points;
}

/** @param {import("./camera.js").Camera} [camera] */
export function mapPicture(camera = home()) {
  const [frame, lit, palette] = [frameOf(SIZE, camera), litPoints(), run.summary.palette.light];
  const { x, y } = run.points;
  /** A path of no length with round ends is a dot. @param {number[]} points @param {string} stroke @param {number} radius */
  const dots = (points, stroke, radius) => {
    const moves = points.map((at) => {
      const pixel = [x[at] * frame.scale + frame.left, y[at] * frame.scale + frame.top];
      return `M${pixel[0].toFixed(1)} ${pixel[1].toFixed(1)}h.01`;
    });
    return svg("path", { d: moves.join(""), stroke, "stroke-width": 2 * radius });
  };
  const [glow, { side, ...place }] = [el("canvas"), glowPlace(frame, camera.zoom)];
  paintGlow(glow, lit, pixelColours(palette));
  const byColour = [...Map.groupBy(lit, (point) => colourOf(nodeAt(point)))].sort(
    ([a], [b]) => b - a,
  );
  const names = placeLabels(frame, camera.zoom, []).map((label) => labelNode(label, "light"));
  // A program that ignores `paint-order` draws a name's halo over it, so it is drawn once more.
  const fronts = names.map((name) => /** @type {Element} */ (name.cloneNode(true)));
  for (const front of fronts) front.removeAttribute("stroke");
  return svg(
    "svg.map-picture",
    { viewBox: `0 0 ${SIZE.width} ${SIZE.height}`, role: "img", "aria-label": "Map of the topics" },
    svg("image", place, { href: glow.toDataURL(), width: side, height: side }),
    svg(
      "g",
      { fill: "none", "stroke-linecap": "round", "stroke-opacity": 0.8 },
      lit.length < x.length && dots(range(x.length), "#e2e0da", 0.85 * pointRadius(frame)),
      byColour.map(([colour, points]) =>
        dots(points, palette[colour], litRadius(frame, lit.length)),
      ),
    ),
    names,
    fronts,
  );
}
