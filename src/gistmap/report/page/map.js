// The map: where the camera looks, and drawing what it sees.

const canvas = byId("points");
const MOST_ZOOM = 200;
const PLACED = EVERY_DOC.filter((doc) => !Number.isNaN(docs.x[doc]));
const EXTENT = [docs.x, docs.y].map((axis) => largest(PLACED.map((doc) => axis[doc])));
const HOME = { x: EXTENT[0] / 2, y: EXTENT[1] / 2, zoom: 1 };
const camera = { ...HOME };

const scene = {
  lit: PLACED,
  glowing: false,
  image: null,
  names: [],
  width: 0,
  height: 0,
  hovered: null,
};

let nextFrame = 0;
let flight = 0;

/** Pixels for one unit of the map when all of it is in view. */
function homeScale() {
  const margin = clamp(scene.width * (PLACED.length < 200 ? 0.13 : 0.06), 14, 130);
  const [width, height] = EXTENT.map((side) => Math.max(side, 0.2));
  return Math.max(
    Math.min((scene.width - 2 * margin) / width, (scene.height - 1.4 * margin - 16) / height),
    1,
  );
}

/** A position times `scale`, plus `left` or `top`, is a pixel. */
function frameOf(density = 1) {
  const scale = homeScale() * camera.zoom * density;
  const [width, height] = [scene.width * density, scene.height * density];
  return {
    scale,
    left: width / 2 - camera.x * scale,
    top: height / 2 - camera.y * scale,
    width,
    height,
  };
}

function toMap(x, y) {
  const { scale, left, top } = frameOf();
  return [(x - left) / scale, (y - top) / scale];
}

function moveCamera(change) {
  Object.assign(camera, change);
  camera.x = clamp(camera.x, 0, EXTENT[0]);
  camera.y = clamp(camera.y, 0, EXTENT[1]);
  byId("map").classList.toggle("zoomed", camera.zoom > 1);
  requestDraw();
}

/** Move at once, ending any flight. */
function jumpTo(goal) {
  cancelAnimationFrame(flight);
  moveCamera(goal);
}

/** Zoom, keeping what is at this pixel in place. */
function zoomAt(factor, pixelX = scene.width / 2, pixelY = scene.height / 2) {
  const [x, y] = toMap(pixelX, pixelY);
  const zoom = clamp(camera.zoom * factor, 1, MOST_ZOOM);
  const kept = camera.zoom / zoom;
  jumpTo(zoom === 1 ? HOME : { zoom, x: x + (camera.x - x) * kept, y: y + (camera.y - y) * kept });
}

function panBy(pixelsX, pixelsY) {
  const { scale } = frameOf();
  jumpTo({ x: camera.x - pixelsX / scale, y: camera.y - pixelsY / scale });
}

function flyTo(goal) {
  cancelAnimationFrame(flight);
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return moveCamera(goal);
  const [from, began] = [{ ...camera }, performance.now()];
  const step = () => {
    const done = 1 - (1 - Math.min((performance.now() - began) / 450, 1)) ** 3;
    const between = (start, end) => end + (start - end) * (1 - done);
    const zoom = 1 / between(1 / from.zoom, 1 / goal.zoom);
    moveCamera({ x: between(from.x, goal.x), y: between(from.y, goal.y), zoom });
    if (done < 1) flight = requestAnimationFrame(step);
  };
  step();
}

/** A view of most of these documents, with their surroundings. */
function viewOf(chosen) {
  if (!chosen.length) return HOME;
  const [across, down] = [docs.x, docs.y].map((axis) => {
    const sorted = Float32Array.from(chosen, (doc) => axis[doc]).sort();
    const strays = Math.floor(sorted.length * 0.08);
    const [low, high] = [sorted[strays], sorted.at(-1 - strays)];
    return { middle: (low + high) / 2, span: high - low + 1e-6 };
  });
  const fit = Math.min(scene.width / across.span, scene.height / down.span) / homeScale();
  const zoom = Math.min(0.5 * fit, Math.log10(report.held + 10));
  return zoom > 1.2 ? { x: across.middle, y: down.middle, zoom } : HOME;
}

function relight() {
  const chosen = docsInFocus();
  scene.lit = chosen === EVERY_DOC ? PLACED : chosen.filter((doc) => !Number.isNaN(docs.x[doc]));
  scene.glowing = false;
  requestDraw();
}

function requestDraw() {
  nextFrame ||= requestAnimationFrame(drawMap);
}

function drawMap() {
  cancelAnimationFrame(nextFrame);
  nextFrame = 0;
  if (!scene.width || !scene.height) return;
  drawPoints(Math.min(devicePixelRatio, 2));
  const frame = frameOf();
  drawGlow(frame);
  const area = frame.scale ** 2 * Math.max(EXTENT[0] * EXTENT[1], 0.2);
  const hint = { x: 0, y: scene.height, halfWidth: 360, halfHeight: 28 };
  const tools = { x: scene.width - 30, y: 84, halfWidth: 26, halfHeight: 84 };
  scene.names = placeNames(
    wantedNames(area, camera.zoom),
    frame,
    camera.zoom > 1 ? [tools] : [tools, hint],
  );
  byId("overlay").setAttribute("viewBox", `0 0 ${scene.width} ${scene.height}`);
  fill(byId("names"), scene.names.map(nameNode));
  drawRings();
}

function drawPoints(density) {
  const frame = frameOf(density);
  const [width, height] = [Math.ceil(frame.width), Math.ceil(frame.height)];
  if (scene.image?.width !== width || scene.image.height !== height) {
    Object.assign(canvas, { width, height });
    scene.image = new ImageData(width, height);
  }
  const colours = pixelColours();
  const radius = pointRadius(PLACED.length) * density;
  scene.image.data.fill(0);
  if (scene.lit.length < PLACED.length) {
    stamp(
      scene.image,
      PLACED,
      colours.map(() => colours[NONE]),
      frame,
      radius * 0.85,
      0.3,
    );
  }
  const litRadius = Math.min(
    pointRadius(scene.lit.length) * density,
    Math.max(radius * 1.4, 2.6 * density),
  );
  stamp(scene.image, scene.lit, colours, frame, litRadius, litRadius < density ? 0.6 : 0.8);
  canvas.getContext("2d").putImageData(scene.image, 0, 0);
}

/** The browser stretches the glow. Percentages keep it in place on paper too. */
function drawGlow({ scale, left, top, width, height }) {
  if (!scene.glowing) paintGlow(byId("glow"), scene.lit, pixelColours());
  scene.glowing = true;
  const [shift, side] = [GLOW.margin * scale, (1 + 2 * GLOW.margin) * scale];
  const across = (pixels) => `${(100 * pixels) / width}%`;
  const down = (pixels) => `${(100 * pixels) / height}%`;
  Object.assign(byId("glow").style, {
    left: across(left - shift),
    top: down(top - shift),
    width: across(side),
    height: down(side),
    opacity: 0.36 / camera.zoom ** 0.8,
    display: camera.zoom > 8 ? "none" : "",
  });
}

/** Smaller the more points share the screen. */
function pointRadius(count) {
  const spacing = (homeScale() * camera.zoom) / Math.sqrt(count + 1);
  return clamp(0.52 * Math.sqrt(spacing), 0.7, count > 500 ? 4.5 : 6);
}

/** Rings around the open document and the one under the pointer. */
function drawRings() {
  const { scale, left, top } = frameOf();
  const ringed = [state.doc, scene.hovered].filter((doc) => doc !== null && docs.x[doc] >= 0);
  const ring = (doc) =>
    svg("circle", {
      cx: docs.x[doc] * scale + left,
      cy: docs.y[doc] * scale + top,
      r: 7,
      style: tint(topicAt[docs.topic[doc]]),
    });
  fill(byId("rings"), ringed.map(ring));
}

function resizeMap(width = byId("map").clientWidth, height = byId("map").clientHeight) {
  if (!width || !height) return;
  Object.assign(scene, { width, height });
  drawMap();
}

let cameraFollows = false;

watch("selection focus theme", relight);
watch("doc", drawRings);
watch("focus", () => {
  if (subject() || cameraFollows) flyTo(subject() ? viewOf(scene.lit) : HOME);
  cameraFollows = Boolean(subject());
});
