// Line icons on a 20 × 20 grid.

import { html } from "./preact.js";

const PATHS = {
  agent: "M10 2.5l1.9 5.6 5.6 1.9-5.6 1.9-1.9 5.6-1.9-5.6L2.5 10l5.6-1.9z",
  back: "M12 4.5L6.5 10l5.5 5.5",
  bold: "M6 4h5a3 3 0 010 6H6zM6 10h6a3 3 0 010 6H6z",
  center: "M3 5h14M6 10h8M4.5 15h11",
  check: "M4 10.5l4 4 8-9",
  close: "M5 5l10 10M15 5L5 15",
  comment: "M4 4h12a1 1 0 011 1v8a1 1 0 01-1 1H9l-3.5 3v-3H4a1 1 0 01-1-1V5a1 1 0 011-1z",
  doc: "M5 2.5h7L15.5 6v11.5H5zM8 10h4.5M8 13.5h4.5",
  down: "M5 7.5l5 5 5-5",
  download: "M10 3v10M6 9.5l4 4 4-4M4 17h12",
  edit: "M3.5 16.5l.8-3.6L13.7 3.5l2.8 2.8-9.4 9.4z",
  italic: "M8.5 4h6M5.5 16h6M11.5 4l-3 12",
  left: "M3 5h14M3 10h8M3 15h11",
  lock: "M5 9h10v8H5zM7 9V6a3 3 0 016 0v3",
  minus: "M5 10h10",
  panel: "M3 4h14v12H3zM12.5 4v12",
  plus: "M5 10h10M10 5v10",
  redo: "M13 4l4 4-4 4M17 8H8a4 4 0 000 8h3",
  right: "M3 5h14M9 10h8M6 15h11",
  sheet: "M3 4h14v12H3zM3 8h14M3 12h14M8 4v12",
  slide: "M2.5 4h15v10h-15zM10 14v3M7 17h6",
  undo: "M7 4L3 8l4 4M3 8h9a4 4 0 010 8H9",
  up: "M5 12.5l5-5 5 5",
  upload: "M10 13.5v-10M6 7l4-4 4 4M4 17h12",
  warning: "M10 3l8 14H2zM10 8.5v3.5M10 14.5v.1",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {{name: IconName}} props */
export const Icon = ({ name }) =>
  html`<svg class="icon icon-${name}" viewBox="0 0 20 20" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
