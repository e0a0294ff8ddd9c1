// Cells as Excel puts them on the clipboard: tabs between columns, and quotes around text that holds a tab or a line break.

import { call } from "../lib/api.js";
import { areaName } from "./address.js";

const CELLS_AT_ONCE = 2000;

/** @param {string[][]} rows */
const toText = (rows) =>
  rows
    .map((row) => row.map((text) => (/[\t\n]|^"/.test(text) ? `"${text.replaceAll('"', '""')}"` : text)).join("\t"))
    .join("\n");

/** Rows of equal length. @param {string} text */
export function parseClipboard(text) {
  const lines = `${text.replace(/\r\n?/g, "\n").replace(/\n$/, "")}\n`;
  /** @type {string[][]} */
  const rows = [[]];
  for (const [, quoted, plain, end] of lines.matchAll(/(?:"((?:[^"]|"")*)"|([^\t\n]*))([\t\n])/g)) {
    rows[rows.length - 1].push(plain ?? quoted.replaceAll('""', '"'));
    if (end === "\n") rows.push([]);
  }
  rows.pop();
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
  return rows.map((row) => Array.from({ length: width }, (_, index) => row[index] ?? ""));
}

/** What an area shows: at once where its tiles are here, and else from the server.
 * @param {import("./layout.js").Layout} layout @param {Area} whole @returns {string | Promise<string>} */
export function clipboardText(layout, whole) {
  const { sheet } = layout;
  const bottom = whole.bottom === layout.rows.count ? Math.max(whole.top, sheet.rows) : whole.bottom;
  const right = whole.right === layout.columns.count ? Math.max(whole.left, sheet.columns) : whole.right;
  const [height, width] = [bottom - whole.top + 1, right - whole.left + 1];
  if (height * width <= CELLS_AT_ONCE) {
    const cells = Array.from({ length: height }, (_, y) =>
      Array.from({ length: width }, (_, x) => ({ row: whole.top + y, column: whole.left + x })),
    );
    if (cells.flat().every(layout.tileAt)) {
      return toText(cells.map((row) => row.map((cell) => layout.contentAt(cell)?.display ?? "")));
    }
  }
  return fetchText(layout, { ...whole, bottom, right });
}

/** @param {import("./layout.js").Layout} layout @param {Area} area */
async function fetchText({ sheet, source }, area) {
  /** @type {string[][]} */
  let rows = [];
  const rowsAtOnce = Math.ceil(CELLS_AT_ONCE / (area.right - area.left + 1));
  for (let top = area.top; top <= area.bottom; top += rowsAtOnce) {
    const part = areaName({ ...area, top, bottom: Math.min(top + rowsAtOnce - 1, area.bottom) });
    const words = [`'${sheet.name.replaceAll("'", "''")}'!${part}`];
    const { display } = await call(`${source.path}/inspect`, { ...source.fields, subject: "range", words });
    rows = rows.concat(display.map((/** @type {(string | null)[]} */ row) => row.map((text) => text ?? "")));
  }
  return toText(rows);
}
