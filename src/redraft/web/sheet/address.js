// A1 addresses. Rows and columns count from 1.

export const LAST_ROW = 1_048_576;
export const LAST_COLUMN = 16_384;

/** @param {number} column @returns {string} */
export const columnName = (column) =>
  column > 0 ? columnName(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26)) : "";

/** @param {string} name */
const columnNumber = (name) => [...name.toUpperCase()].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);

/** @param {Cell} cell */
export const cellName = ({ row, column }) => `${columnName(column)}${row}`;

/** @param {Area} area */
export const isWholeRows = (area) => area.left === 1 && area.right === LAST_COLUMN;
/** @param {Area} area */
export const isWholeColumns = (area) => area.top === 1 && area.bottom === LAST_ROW;

/** @param {Area} area */
export function areaName(area) {
  const { top, left, bottom, right } = area;
  if (isWholeColumns(area)) return `${columnName(left)}:${columnName(right)}`;
  if (isWholeRows(area)) return `${top}:${bottom}`;
  const first = cellName({ row: top, column: left });
  return top === bottom && left === right ? first : `${first}:${cellName({ row: bottom, column: right })}`;
}

/** Reads "B2", "B2:D9", "3:4" or "C:D"; of several areas, the first. @param {string} text @returns {Area | null} */
export function parseArea(text) {
  const match = text.replaceAll("$", "").match(/^([a-z]{0,3})(\d*)(?::([a-z]{0,3})(\d*))?(?:[ ,]|$)/i);
  if (!match?.[1] && !match?.[2]) return null;
  const [, left, top, right = left, bottom = top] = match;
  const area = spanning(
    { row: Number(top || 1), column: columnNumber(left || "A") },
    { row: Number(bottom || LAST_ROW), column: columnNumber(right) || LAST_COLUMN },
  );
  return area.top > 0 && area.bottom <= LAST_ROW && area.right <= LAST_COLUMN ? area : null;
}

/** @param {...Cell} cells @returns {Area} */
export function spanning(...cells) {
  const [rows, columns] = [cells.map((cell) => cell.row), cells.map((cell) => cell.column)];
  return { top: Math.min(...rows), left: Math.min(...columns), bottom: Math.max(...rows), right: Math.max(...columns) };
}

/** @param {Area} area @returns {[Cell, Cell]} */
export const corners = ({ top, left, bottom, right }) => [
  { row: top, column: left },
  { row: bottom, column: right },
];

/** @param {Area} a @param {Area} b */
export const meet = (a, b) => a.top <= b.bottom && b.top <= a.bottom && a.left <= b.right && b.left <= a.right;

/** @param {Area} outer @param {Area} inner */
export const covers = (outer, inner) => corners(inner).every((cell) => meet(outer, spanning(cell)));
