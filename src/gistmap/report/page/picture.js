// Any chart as an SVG or PNG file. The chart is laid out afresh on a light sheet of a slide's width,
// and its boxes and lines of text are then traced, so no chart needs a second way of drawing.

import { iconButton, openMenu } from "./controls.js";
import { el, nodes, svg } from "./dom.js";
import { fileName, saveFile } from "./files.js";
import { scopeLine } from "./pieces.js";

const PNG_SCALE = 2.5;
const LARGEST_CANVAS = 16000;

/** @param {string} title @param {() => Child} build */
export function pictureButton(title, build) {
  /** @param {"png" | "svg"} format */
  const save = async (format) => {
    const drawing = traced(title, build());
    const source = new XMLSerializer().serializeToString(drawing);
    const content =
      format === "svg" ? new Blob([source], { type: "image/svg+xml" }) : await png(source);
    if (content) saveFile(fileName([title], format), content);
  };
  const choices = [
    { label: "Save as PNG", act: () => save("png") },
    { label: "Save as SVG", act: () => save("svg") },
  ];
  const label = `Save as a picture: ${title}`;
  return iconButton("picture", label, (event) => openMenu(event, choices), {
    "aria-haspopup": "menu",
  });
}

/**
 * A chart under its heading, with a button that saves it.
 * @param {string} heading
 * @param {() => Child} build
 * @param {string} [title] For the picture, which has no page around it to say what it is of.
 */
export function figure(heading, build, title = heading) {
  const content = nodes(build());
  const top = el("div.heading", el("h3", { dir: "auto" }, heading), pictureButton(title, build));
  return content.length > 0 && el("section.block.figure", top, content);
}

/** @param {string} source @returns {Promise<Blob | null>} */
async function png(source) {
  const image = el("img", { src: `data:image/svg+xml,${encodeURIComponent(source)}` });
  await image.decode();
  const scale = Math.min(PNG_SCALE, LARGEST_CANVAS / image.height);
  const [width, height] = [image.width, image.height].map((side) => Math.round(side * scale));
  const canvas = el("canvas", { width, height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, width, height);
  return new Promise((done) => canvas.toBlob(done));
}

/** @param {string} title @param {Child} chart */
function traced(title, chart) {
  const top = [el("h2", { dir: "auto" }, title), el("p.scope-line", scopeLine())];
  const sheet = el("div.sheet", { "data-theme": "light", "aria-hidden": true }, top, chart);
  document.body.append(sheet);
  const { x, y, width, height } = sheet.getBoundingClientRect();
  const shapes = svg("g", { transform: `translate(${-x} ${-y})` }, shapesOf(sheet));
  sheet.remove();
  const size = { width: Math.ceil(width), height: Math.floor(height) };
  return svg("svg", size, { viewBox: `0 0 ${size.width} ${size.height}` }, shapes);
}

/** @param {Element} element @returns {Child} */
function shapesOf(element) {
  if (!element.checkVisibility() || element.matches(".icon, .unseen")) return null;
  const [style, box] = [getComputedStyle(element), element.getBoundingClientRect()];
  const place = { x: box.x, y: box.y, width: box.width, height: box.height };
  if (element instanceof SVGSVGElement) {
    const copy = /** @type {SVGSVGElement} */ (element.cloneNode(true));
    for (const [name, value] of Object.entries(place)) copy.setAttribute(name, String(value));
    return copy;
  }
  const radius = Math.min(parseFloat(style.borderTopLeftRadius), box.width / 2, box.height / 2);
  const line = parseFloat(style.borderBottomWidth);
  const isUnderlined = line > 0 && !parseFloat(style.borderTopWidth);
  const shapes = [
    style.backgroundColor !== "rgba(0, 0, 0, 0)" &&
      svg("rect", place, { rx: radius, fill: plainColour(style.backgroundColor) }),
    isUnderlined &&
      svg("rect", { ...place, y: box.bottom - line, height: line, fill: style.borderBottomColor }),
    [...element.childNodes].map((child) =>
      child instanceof Element ? shapesOf(child) : child instanceof Text && linesOf(child, style),
    ),
  ];
  return style.opacity === "1" ? shapes : svg("g", { opacity: style.opacity }, shapes);
}

/** Browsers give a mixed colour as `color(srgb …)`, which slide programs cannot read. @param {string} colour */
function plainColour(colour) {
  const parts = colour.startsWith("color(") && colour.match(/[\d.]+/g)?.slice(0, 3);
  return parts ? `rgb(${parts.map((part) => Math.round(255 * Number(part))).join(", ")})` : colour;
}

/** @param {Text} text @param {CSSStyleDeclaration} style */
function linesOf(text, style) {
  /** @type {{ words: string, left: number, bottom: number, height: number }[]} */
  const lines = [];
  const letters = document.createRange();
  for (const { 0: letter, index } of text.data.matchAll(/./gsu)) {
    letters.setStart(text, index);
    letters.setEnd(text, index + letter.length);
    const { left, bottom, width, height } = letters.getBoundingClientRect();
    const last = lines.at(-1);
    if (last && bottom - last.bottom < height / 2) {
      last.words += letter;
      if (width) last.left = Math.min(last.left, left);
    } else if (width) lines.push({ words: letter, left, bottom, height });
  }
  const font = {
    "font-family": style.fontFamily,
    "font-size": parseFloat(style.fontSize),
    "font-weight": style.fontWeight,
    fill: plainColour(style.color),
    style: "white-space: pre",
  };
  // XML has no control characters, and the baseline lies about a fifth above a line's foot.
  return lines.map(({ words, left, bottom, height }) =>
    svg("text", { x: left, y: bottom - 0.22 * height }, font, words.replace(/\p{Cc}/gu, " ")),
  );
}
