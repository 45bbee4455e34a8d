import { run } from "../data.js";

/** @param {Float32Array} values */
const median = (values) => values.sort()[values.length >> 1];

/**
 * The point nearest to the middle of these, which is never in a gap between two islands.
 * @param {number[]} points
 * @returns {Spot | null}
 */
export function spotOf(points) {
  if (!points.length) return null;
  const { x, y } = run.points;
  const [middleX, middleY] = [x, y].map((axis) =>
    median(Float32Array.from(points, (at) => axis[at])),
  );
  const distances = Float32Array.from(points, (at) => Math.hypot(x[at] - middleX, y[at] - middleY));
  const nearest =
    points[distances.reduce((best, far, at) => (far < distances[best] ? at : best), 0)];
  return [x[nearest], y[nearest], median(distances)];
}
