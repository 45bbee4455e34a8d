// Painting the documents. Pixels are blended by hand, which is many times faster than canvas
// paths for 100,000 points and needs no WebGL.

/** Each topic index's colour, as the blue, green and red bytes of a pixel. */
function pixelColours() {
  const palette = report.palette[isDark() ? "dark" : "light"];
  const pixel = (hex) => parseInt(hex.slice(5) + hex.slice(3, 5) + hex.slice(1, 3), 16);
  return Uint32Array.from(topicAt, (topic) => pixel(palette[colourOf(topic)]));
}

/** A soft-edged disc, as pairs of a pixel offset and an opacity from 0 to 255. */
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

/** `frame` takes map positions to the image's pixels. */
function stamp(image, chosen, colours, { scale, left, top }, radius, opacity) {
  const { width, height } = image;
  const pixels = new Uint32Array(image.data.buffer);
  const shape = disc(radius, opacity, width);
  const edge = Math.ceil(radius);
  const { x: xs, y: ys, topic } = docs;
  for (let item = 0; item < chosen.length; item++) {
    const doc = chosen[item];
    const x = xs[doc] * scale + left;
    const y = ys[doc] * scale + top;
    if (!(x >= edge && y >= edge && x < width - edge && y < height - edge)) continue;
    const centre = (y | 0) * width + (x | 0);
    const colour = colours[topic[doc]];
    for (let at = 0; at < shape.length; at += 2) {
      const place = centre + shape[at];
      pixels[place] = blended(pixels[place], colour, shape[at + 1]);
    }
  }
}

function blended(under, colour, alpha) {
  const total = alpha + ((((under >>> 24) * (255 - alpha)) / 255) | 0);
  const mine = ((alpha << 8) / total) | 0;
  const mix = (mask) =>
    ((Math.imul(colour & mask, mine) + Math.imul(under & mask, 256 - mine)) >>> 8) & mask;
  return (total << 24) | mix(0xff00ff) | mix(0xff00);
}

const GLOW = { cells: 240, margin: 0.18 };

/** A small picture of where each colour is dense, to be stretched under the points. */
function paintGlow(target, chosen, colours) {
  const { cells, margin } = GLOW;
  const cellOf = (position) => (((position + margin) / (1 + 2 * margin)) * cells) | 0;
  const planes = [0, 1, 2, 3].map(() => new Float32Array(cells * cells));
  const [red, green, blue, weight] = planes;
  for (const doc of chosen) {
    if (Number.isNaN(docs.x[doc])) continue;
    const cell = cellOf(docs.y[doc]) * cells + cellOf(docs.x[doc]);
    const colour = colours[docs.topic[doc]];
    red[cell] += colour & 255;
    green[cell] += (colour >> 8) & 255;
    blue[cell] += colour >> 16;
    weight[cell]++;
  }
  const reach = clamp(Math.round(90 / Math.sqrt(report.held)), 4, 12);
  for (const plane of planes) blur(plane, cells, reach);
  const typical = (5 * (Math.sqrt(report.held * chosen.length) + 50)) / cells ** 2;
  const image = new ImageData(cells, cells);
  weight.forEach((density, cell) => {
    if (density < typical / 500) return;
    const alpha = (255 * density) / (density + typical);
    image.data.set(
      [red[cell] / density, green[cell] / density, blue[cell] / density, alpha],
      4 * cell,
    );
  });
  Object.assign(target, { width: cells, height: cells }).getContext("2d").putImageData(image, 0, 0);
}

/** Three running means each way come close to a Gaussian. Each pass also transposes the plane. */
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
