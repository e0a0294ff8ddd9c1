// One version of one sheet as the grid sees it: its geometry, and the tiles that hold its cells.

import { peek, pieceOf } from "../lib/views.js";
import { corners, meet, spanning } from "./address.js";
import { Axis, align, follow } from "./axis.js";

export const HEADER_HEIGHT = 24;
const TILE = { width: 768, height: 480 };
const OVERSCAN = 120;
/** Frozen lines that would leave less room than this scroll with the rest. */
const LEAST_SCROLLING_PIXELS = 80;

/** @typedef {[number, number]} Lines first and last */

export class Layout {
  /** @type {Source | undefined} */
  #newer;

  /** @param {Source} source @param {SheetOutline} sheet */
  constructor(source, sheet, zoom = 1) {
    this.zoom = zoom;
    this.source = source;
    this.sheet = sheet;
    this.rows = new Axis(sheet.row_heights, TILE.height, zoom);
    this.columns = new Axis(sheet.column_widths, TILE.width, zoom);
    this.headerWidth = Math.max(40, 16 + 8 * String(sheet.rows + 100).length);
  }

  /** A newer version's tiles are shown as they arrive, if its cells lie the same. @param {Source} source @param {BookOutline} book */
  expect(source, book) {
    const own = JSON.stringify(this.sheet);
    this.#newer = book.sheets.some((sheet) => sheet.id === this.sheet.id && JSON.stringify(sheet) === own)
      ? source
      : undefined;
  }

  /** @param {import("../lib/views.js").Wanted} tile */
  newest(tile) {
    const early = this.#newer && peek(pieceOf(this.#newer, tile.query));
    return early?.picture ? early : peek(tile);
  }

  /** @param {Layout} other */
  alignWith(other) {
    align(this.rows, this.sheet.row_ids, other.rows, other.sheet.row_ids);
    align(this.columns, this.sheet.column_ids, other.columns, other.sheet.column_ids);
    this.headerWidth = other.headerWidth = Math.max(this.headerWidth, other.headerWidth);
  }

  /** Where a cell of another version of this sheet is here. @param {Cell} cell @param {SheetOutline} from @returns {Cell} */
  follow = ({ row, column }, from) => ({
    row: row === this.rows.count ? row : Math.min(follow(row, from.row_ids, this.sheet.row_ids), this.rows.count),
    column:
      column === this.columns.count
        ? column
        : Math.min(follow(column, from.column_ids, this.sheet.column_ids), this.columns.count),
  });

  /** @param {Area} area @returns {Rect} */
  rect({ top, left, bottom, right }) {
    const [x, y] = [this.columns.start(left), this.rows.start(top)];
    return { left: x, top: y, width: this.columns.end(right) - x, height: this.rows.end(bottom) - y };
  }

  /** The frozen and the scrolling lines in a viewport, and the pixels that the frozen ones take. @param {Rect} viewport */
  sight({ left, top, width, height }) {
    /** @param {Axis} axis @param {number} asked @param {number} offset @param {number} room */
    const along = (axis, asked, offset, room) => {
      const frozen = axis.end(asked) + LEAST_SCROLLING_PIXELS < room ? asked : 0;
      const fixed = axis.end(frozen);
      const first = Math.max(frozen + 1, axis.at(offset + fixed - OVERSCAN));
      /** @type {[Lines, Lines]} */
      const lines = [
        [1, frozen],
        [first, axis.at(offset + room + OVERSCAN)],
      ];
      return { frozen, fixed, lines };
    };
    return {
      down: along(this.rows, this.sheet.frozen.rows, top, height - HEADER_HEIGHT),
      across: along(this.columns, this.sheet.frozen.columns, left, width - this.headerWidth),
    };
  }

  /** @param {{first: number, last: number}} rows @param {{first: number, last: number}} columns */
  piece = (rows, columns) =>
    pieceOf(this.source, {
      sheet: this.sheet.name,
      rows: [rows.first, rows.last],
      columns: [columns.first, columns.last],
    });

  /** @param {Lines} rows @param {Lines} columns */
  tiles(rows, columns) {
    const across = this.columns.slices(...columns);
    return this.rows.slices(...rows).flatMap((y) => across.map((x) => ({ x, y, piece: this.piece(y, x) })));
  }

  /** @param {Rect} viewport */
  piecesIn(viewport) {
    const { down, across } = this.sight(viewport);
    const tiles = down.lines.flatMap((rows) => across.lines.flatMap((columns) => this.tiles(rows, columns)));
    return tiles.map((tile) => tile.piece);
  }

  /** @param {Cell} cell */
  pieceAt = ({ row, column }) => this.piece(this.rows.tile(row), this.columns.tile(column));

  /** Undefined until it has been fetched. @param {Cell} cell @returns {Tile | undefined} */
  tileAt = (cell) => peek(this.pieceAt(cell))?.view;

  /** @param {Cell} cell */
  contentAt = (cell) => this.tileAt(cell)?.cells.find(({ row, column }) => row === cell.row && column === cell.column);

  /** The cell, or the merged cells that it is part of. @param {Cell} cell @returns {Area} */
  blockAt(cell) {
    const merged = this.tileAt(cell)?.merged.map(([top, left, bottom, right]) => ({ top, left, bottom, right }));
    return merged?.find((area) => meet(area, spanning(cell))) ?? spanning(cell);
  }

  /** @param {Cell} anchor @param {Cell} head */
  areaBetween = (anchor, head) => spanning(...corners(this.blockAt(anchor)), ...corners(this.blockAt(head)));
}
