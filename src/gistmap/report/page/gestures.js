// Working the map by mouse, touch and keyboard: pan, zoom, hover, click and lasso.

const pointers = new Map();
/** While a button or finger is down: how far it has `travelled`, and a lasso's `outline`. */
let gesture = null;
let lassoArmed = false;

function pixelOf(event) {
  const box = canvas.getBoundingClientRect();
  return [event.clientX - box.left, event.clientY - box.top];
}

function docNear([pixelX, pixelY], reach, among = selection.docs) {
  const [x, y] = toMap(pixelX, pixelY);
  let [nearest, least] = [null, (reach / frameOf().scale) ** 2];
  for (const doc of among) {
    const distance = (docs.x[doc] - x) ** 2 + (docs.y[doc] - y) ** 2;
    if (distance < least) [nearest, least] = [doc, distance];
  }
  return nearest;
}

/** A point right under the pointer wins over a name, unless points are so dense that one always is. */
function targetAt(pixel, reach) {
  const covers = (name) =>
    Math.abs(pixel[0] - name.x) < name.halfWidth - 5 &&
    Math.abs(pixel[1] - name.y) < name.halfHeight - 4;
  const radius = pointRadius(PLACED.length);
  const name = scene.names.find(covers);
  const doc = name && radius < 4 ? null : docNear(pixel, name ? radius : reach);
  return doc === null ? { name, doc } : { doc };
}

function hover(pixel) {
  const { name, doc } = pixel ? targetAt(pixel, 10) : { doc: null };
  const tooltip = byId("tooltip");
  canvas.classList.toggle("pointing", Boolean(name) || doc !== null);
  tooltip.hidden = doc === null;
  if (doc !== scene.hovered && doc !== null) {
    const topic = topicAt[docs.topic[doc]];
    const text =
      texts && el("p", inTheirScript(), excerpt(texts.text[doc], 240, searchPatterns(state.query)));
    fill(tooltip, el("strong", dot(topic), theirs(topic.name)), text);
  }
  scene.hovered = doc;
  drawRings();
  if (doc === null) return;
  const beside = (at, size, room) => Math.max(at + 16 + size > room ? at - 16 - size : at + 16, 4);
  const left = beside(pixel[0], tooltip.offsetWidth, scene.width);
  tooltip.style.translate = `${left}px ${beside(pixel[1], tooltip.offsetHeight, scene.height)}px`;
}

const openDoc = (doc) => (report.text ? update({ doc }) : showTopic(topicAt[docs.topic[doc]]));

function clickAt(pixel, reach) {
  const { name, doc } = targetAt(pixel, reach);
  if (name) name.open();
  else if (doc !== null) openDoc(doc);
  else if (subject() || state.doc !== null) focusOn(null);
}

function selectWithin(outline) {
  const corners = outline.map((pixel) => toMap(...pixel));
  const [xs, ys] = [0, 1].map((axis) => Float64Array.from(corners, (corner) => corner[axis]));
  const inside = (x, y) => {
    let odd = false;
    for (let at = 0, before = xs.length - 1; at < xs.length; before = at++) {
      if (ys[at] > y === ys[before] > y) continue;
      if (x < xs[at] + ((xs[before] - xs[at]) * (y - ys[at])) / (ys[before] - ys[at])) odd = !odd;
    }
    return odd;
  };
  const lasso = EVERY_DOC.map((doc) => inside(docs.x[doc], docs.y[doc]));
  if (!lasso.includes(true)) return;
  cameraFollows = false;
  focusOn(null);
  filterBy({ lasso });
}

function armLasso(armed) {
  lassoArmed = armed;
  canvas.classList.toggle("lassoing", armed);
  fill(
    byId("map-tools"),
    iconButton("plus", "Zoom in", () => zoomAt(1.6)),
    iconButton("minus", "Zoom out", () => zoomAt(1 / 1.6)),
    iconButton("fit", "Show the whole map", () => flyTo(HOME)),
    iconButton("lasso", "Select an area (or hold Shift and drag)", () => armLasso(!armed), {
      "aria-pressed": armed,
    }),
  );
  const points = SAMPLED
    ? `Each point is one of ${number(report.held)} sampled documents`
    : "Each point is a document";
  const usual = PLACED.length
    ? `${points}. Similar ones lie close together.`
    : "No document has any text to map.";
  byId("map-hint").textContent = armed ? "Draw around the documents to select." : usual;
}

function onPointerDown(event) {
  if (event.button) return;
  canvas.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, pixelOf(event));
  const outline = lassoArmed || event.shiftKey ? [pixelOf(event)] : null;
  gesture = pointers.size === 1 ? { travelled: 0, outline } : { travelled: Infinity };
}

function onPointerMove(event) {
  const [now, before] = [pixelOf(event), pointers.get(event.pointerId)];
  if (!before) return hover(now);
  const apart = (first, second) => Math.hypot(first[0] - second[0], first[1] - second[1]);
  const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
  pointers.set(event.pointerId, now);
  gesture.travelled += apart(now, before);
  hover(null);
  if (other) zoomAt(apart(now, other) / (apart(before, other) || 1), ...other);
  else if (!gesture.outline) panBy(now[0] - before[0], now[1] - before[1]);
  else if (apart(now, gesture.outline.at(-1)) > 4) {
    gesture.outline.push(now);
    byId("lasso").setAttribute("points", gesture.outline.join(" "));
  }
}

function onPointerEnd(event) {
  if (!pointers.delete(event.pointerId)) return;
  byId("lasso").removeAttribute("points");
  if (event.type === "pointercancel") return;
  if (gesture.travelled < 6) clickAt(pixelOf(event), event.pointerType === "touch" ? 22 : 10);
  else if (gesture.outline) {
    selectWithin(gesture.outline);
    armLasso(false);
  }
  hover(null);
}

function onWheel(event) {
  // Where the page itself scrolls, a plain wheel belongs to it.
  if (!event.ctrlKey && !event.metaKey && matchMedia("(max-width: 759px)").matches) return;
  event.preventDefault();
  const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
  zoomAt(Math.exp(-clamp(pixels * (event.ctrlKey ? 0.01 : 0.0025), -0.5, 0.5)), ...pixelOf(event));
  hover(null);
}

const MAP_KEYS = {
  ArrowLeft: () => panBy(60, 0),
  ArrowRight: () => panBy(-60, 0),
  ArrowUp: () => panBy(0, 60),
  ArrowDown: () => panBy(0, -60),
  "+": () => zoomAt(1.6),
  "=": () => zoomAt(1.6),
  "-": () => zoomAt(1 / 1.6),
  0: () => flyTo(HOME),
  Enter: () =>
    scene.lit.length && openDoc(docNear([scene.width / 2, scene.height / 2], Infinity, scene.lit)),
};

function onMapKey(event) {
  if (!(event.key in MAP_KEYS) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  MAP_KEYS[event.key]();
}

function wireMap() {
  canvas.addEventListener("pointerdown", onPointerDown);
  canvas.addEventListener("pointermove", onPointerMove);
  canvas.addEventListener("pointerup", onPointerEnd);
  canvas.addEventListener("pointercancel", onPointerEnd);
  canvas.addEventListener("pointerleave", () => hover(null));
  canvas.addEventListener("wheel", onWheel, { passive: false });
  canvas.addEventListener("keydown", onMapKey);
  new ResizeObserver(() => printing || resizeMap()).observe(byId("map"));
  armLasso(false);
}
