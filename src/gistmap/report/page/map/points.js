// Painting the points. Pixels are blended by hand, which is many times faster than canvas paths
// for 100,000 points and needs no WebGL.

import { run } from "../data.js";
import { clamp } from "../format.js";
import { colourOf } from "../pieces.js";

export const GLOW = { cells: 240, margin: 0.18 };

/** Each node's colour, as the blue, green and red bytes of a pixel. @param {string[]} palette */
export function pixelColours(palette) {
  /** @param {string} hex */
  const pixel = (hex) => parseInt(hex.slice(5) + hex.slice(3, 5) + hex.slice(1, 3), 16);
  return Uint32Array.from(run.nodes, (node) => pixel(palette[colourOf(node)]));
}

/** Smaller the more points share the screen. @param {Frame} frame @param {number} [count] */
export function pointRadius({ scale }, count = run.points.x.length) {
  return clamp(0.52 * Math.sqrt(scale / Math.sqrt(count + 1)), 0.7, count > 500 ? 4.5 : 6);
}

/** A few lit points are drawn a little larger than the rest. @param {Frame} frame @param {number} count */
export const litRadius = (frame, count) =>
  Math.min(pointRadius(frame, count), Math.max(pointRadius(frame) * 1.4, 2.6));

/**
 * A soft-edged disc, as pairs of a pixel offset and an opacity from 0 to 255.
 * @param {number} radius
 * @param {number} opacity
 * @param {number} width
 */
function disc(radius, opacity, width) {
  const reach = Math.ceil(radius);
  const pairs = [];
  for (let y = -reach; y <= reach; y++) {
    for (let x = -reach; x <= reach; x++) {
      const alpha = Math.round(255 * opacity * clamp(radius + 0.5 - Math.hypot(x, y), 0, 1));
      if (alpha > 4) pairs.push(y * width + x, alpha);
    }
  }
  return Int32Array.from(pairs);
}

/**
 * @param {ImageData} image
 * @param {number[]} chosen
 * @param {Uint32Array} colours
 * @param {Frame} frame Takes map positions to the image's pixels.
 * @param {number} radius
 * @param {number} opacity
 */
export function stamp(image, chosen, colours, { scale, left, top }, radius, opacity) {
  const { width, height } = image;
  const pixels = new Uint32Array(image.data.buffer);
  const shape = disc(radius, opacity, width);
  const edge = Math.ceil(radius);
  const { x: xs, y: ys, node } = run.points;
  for (let item = 0; item < chosen.length; item++) {
    const point = chosen[item];
    const x = xs[point] * scale + left;
    const y = ys[point] * scale + top;
    if (!(x >= edge && y >= edge && x < width - edge && y < height - edge)) continue;
    const centre = (y | 0) * width + (x | 0);
    const colour = colours[node[point]];
    for (let at = 0; at < shape.length; at += 2) {
      const place = centre + shape[at];
      pixels[place] = blended(pixels[place], colour, shape[at + 1]);
    }
  }
}

/** @param {number} under @param {number} colour @param {number} alpha */
function blended(under, colour, alpha) {
  const total = alpha + ((((under >>> 24) * (255 - alpha)) / 255) | 0);
  const mine = ((alpha << 8) / total) | 0;
  /** @param {number} mask */
  const mix = (mask) =>
    ((Math.imul(colour & mask, mine) + Math.imul(under & mask, 256 - mine)) >>> 8) & mask;
  return (total << 24) | mix(0xff00ff) | mix(0xff00);
}

/**
 * A small picture of where each colour is dense, to be stretched under the points.
 * @param {HTMLCanvasElement} target
 * @param {number[]} chosen
 * @param {Uint32Array} colours
 */
export function paintGlow(target, chosen, colours) {
  const [{ cells, margin }, { x, y, node }] = [GLOW, run.points];
  /** @param {number} position */
  const cellOf = (position) => (((position + margin) / (1 + 2 * margin)) * cells) | 0;
  const planes = [0, 1, 2, 3].map(() => new Float32Array(cells * cells));
  const [red, green, blue, weight] = planes;
  for (const point of chosen) {
    const cell = cellOf(y[point]) * cells + cellOf(x[point]);
    const colour = colours[node[point]];
    red[cell] += colour & 255;
    green[cell] += (colour >> 8) & 255;
    blue[cell] += colour >> 16;
    weight[cell]++;
  }
  const reach = clamp(Math.round(90 / Math.sqrt(x.length)), 4, 12);
  for (const plane of planes) blur(plane, cells, reach);
  const typical = (5 * (Math.sqrt(x.length * chosen.length) + 50)) / cells ** 2;
  const image = new ImageData(cells, cells);
  weight.forEach((density, cell) => {
    if (density < typical / 500) return;
    const alpha = (255 * density) / (density + typical);
    image.data.set(
      [red[cell] / density, green[cell] / density, blue[cell] / density, alpha],
      4 * cell,
    );
  });
  Object.assign(target, { width: cells, height: cells })
    .getContext("2d")
    ?.putImageData(image, 0, 0);
}

/** Where the glow goes in a frame, and how strong it is. @param {Frame} frame @param {number} zoom */
export function glowPlace({ scale, left, top }, zoom) {
  const [shift, side] = [GLOW.margin * scale, (1 + 2 * GLOW.margin) * scale];
  return { x: left - shift, y: top - shift, side, opacity: zoom > 8 ? 0 : 0.36 / zoom ** 0.8 };
}

/**
 * Three running means each way come close to a Gaussian. Each pass also transposes the plane.
 * @param {Float32Array} plane
 * @param {number} size
 * @param {number} reach
 */
function blur(plane, size, reach) {
  for (let pass = 0; pass < 6; pass++) {
    const before = plane.slice();
    for (let row = 0; row < size; row++) {
      let running = 0;
      for (let at = -reach; at < size; at++) {
        if (at + reach < size) running += before[row * size + at + reach];
        if (at > reach) running -= before[row * size + at - reach - 1];
        if (at >= 0) plane[at * size + row] = running / (2 * reach + 1);
      }
    }
  }
}
