import { svg } from "./dom.js";

const PATHS = {
  close: "M5 5l10 10M15 5L5 15",
  back: "M12 4l-6 6 6 6",
  next: "M8 4l6 6-6 6",
  down: "M5.5 8l4.5 4.5L14.5 8",
  plus: "M10 4v12M4 10h12",
  minus: "M4 10h12",
  check: "M4 10.5l4 4 8-9",
  fit: "M3.5 7.5v-4h4M12.5 3.5h4v4M16.5 12.5v4h-4M7.5 16.5h-4v-4",
  lasso:
    "M6 12.5C1 10.5 2 4 10.5 3.5s9.5 9.5-1 9.8M8 12a1.6 1.6 0 1 0 .1 0M7.5 15.2c0 1.5-1 2.3-2.5 2.5",
  search: "M9 3.5a5.5 5.5 0 1 0 .01 0M13 13l4 4",
  filter: "M3 5.5h14M6 10h8M8.5 14.5h3",
  more: "M4 9.4a.6.6 0 1 0 .01 0M10 9.4a.6.6 0 1 0 .01 0M16 9.4a.6.6 0 1 0 .01 0",
  download: "M10 3v10M6 9.5l4 4 4-4M4 17h12",
  upload: "M10 13V3M6 6.5l4-4 4 4M4 13v4h12v-4",
  picture: "M3.5 4.5h13v11h-13zM3.5 13l4-4 3.5 3.5 2-2 3.5 3.5",
  undo: "M7.5 4L4 7.5 7.5 11M4 7.5h8a4.2 4.2 0 0 1 0 8.4H8",
  redo: "M12.5 4L16 7.5 12.5 11M16 7.5H8a4.2 4.2 0 0 0 0 8.4h4",
  history: "M10 3a7 7 0 1 0 .01 0M10 6v4.3l2.8 1.7",
  rising: "M5 15L15 5M7 5h8v8",
  falling: "M5 5l10 10M7 15h8V7",
  new: "M10 3v14M4 6.5l12 7M16 6.5l-12 7",
  spike: "M2 15h5l3-11 3 11h5",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 20 20", "aria-hidden": true }, svg("path", { d: PATHS[name] }));

export const logo = () =>
  svg(
    "svg.logo",
    { viewBox: "0 0 16 16", "aria-hidden": true },
    svg("circle", { cx: 5, cy: 6, r: 4, fill: "#3359db" }),
    svg("circle", { cx: 12.5, cy: 5, r: 2.5, fill: "#e3a614" }),
    svg("circle", { cx: 10.5, cy: 12, r: 3, fill: "#db4a1b" }),
  );
