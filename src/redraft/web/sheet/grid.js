// A scrolling sheet. Only what is in sight exists; headings and frozen panes stay put by `position: sticky`.

import { useElement, useRerender, useSize } from "../lib/hooks.js";
import { clamp, drag } from "../lib/input.js";
import { Picture } from "../lib/picture.js";
import { html, useLayoutEffect, useMemo, useState } from "../lib/preact.js";
import { PIXELS_PER_POINT, usePieces } from "../lib/views.js";
import { errorText } from "../lib/wording.js";
import { MarkBox } from "../review/marks.js";
import {
  columnName,
  corners,
  covers,
  isWholeColumns,
  isWholeRows,
  LAST_COLUMN,
  LAST_ROW,
  meet,
  parseArea,
  spanning,
} from "./address.js";
import { HEADER_HEIGHT } from "./layout.js";

const LEAST_COLUMN_PIXELS = 12;
const SPARE = { rows: 100, columns: 10 };

/** @typedef {import("./layout.js").Layout} Layout */
/** @typedef {import("./layout.js").Lines} Lines */
/** @typedef {{area: Area, text: string}} Typed what was entered, and is not drawn yet */

/** What the grids of one view share, so that they scroll as one. */
export class Scroll {
  /** @type {Set<HTMLElement>} */
  elements = new Set();
  viewport = { left: 0, top: 0, width: 0, height: 0 };
  #zoom = 1;

  /** Keeps the same cell in the corner. @param {number} zoom */
  zoomTo(zoom) {
    if (zoom === this.#zoom) return;
    const [left, top] = [this.viewport.left, this.viewport.top].map((each) => Math.round((each * zoom) / this.#zoom));
    Object.assign(this.viewport, { left, top });
    this.#zoom = zoom;
  }

  /** @param {number} left @param {number} top */
  moveTo(left, top) {
    Object.assign(this.viewport, { left, top });
    for (const element of this.elements) {
      if (element.scrollLeft !== left || element.scrollTop !== top) element.scrollTo(left, top);
    }
  }

  /** Scrolls no more than it must; or, `roomy`, so that the area has company. @param {Layout} layout @param {Area} area */
  reveal(layout, area, roomy = false) {
    const { down, across } = layout.sight(this.viewport);
    const { left, top, width, height } = layout.rect(area);
    /** @param {number} offset @param {number} start @param {number} size @param {number} fixed @param {number} room */
    const along = (offset, start, size, fixed, room) => {
      const [least, most] = [start + Math.min(size, room - fixed) - room, start - fixed];
      if (start < fixed || (offset >= least && offset <= most)) return offset;
      return Math.max(0, Math.round(roomy ? (least + most) / 2 : clamp(offset, least, most)));
    };
    const { viewport } = this;
    this.moveTo(
      along(viewport.left, left, width, across.fixed, viewport.width - layout.headerWidth),
      along(viewport.top, top, height, down.fixed, viewport.height - HEADER_HEIGHT),
    );
  }
}

/**
 * `onSelect` hears a press, then each step of its drag. `extent` is the pixels that hold content in any pane.
 * @param {{layout: Layout, scroll: Scroll, extent: {width: number, height: number}, marks: Mark[], typed: Typed[],
 *   selected: Area | null, onSelect: (area: Area, event: PointerEvent, isFirst: boolean) => void, onOpen: () => void,
 *   input: {area: Area, element: Children} | null, label: string,
 *   onResize: ((column: number, points: number) => void) | null}} props
 */
export function Grid({ layout, scroll, extent, marks, typed, selected, onSelect, onOpen, input, label, onResize }) {
  const scroller = useElement();
  const size = useSize(scroller);
  const rerender = useRerender();
  const [guide, setGuide] = useState(0);
  const { rows, columns, headerWidth } = layout;
  const viewport = Object.assign(scroll.viewport, size.width ? size : {});
  const { down, across } = layout.sight(viewport);
  usePieces(size.width ? layout.piecesIn(viewport) : []);

  useLayoutEffect(() => {
    const element = scroller.current;
    scroll.elements.add(element);
    return () => scroll.elements.delete(element);
  }, [scroll]);
  // A jump may aim past the end of what could be scrolled before this render made room for it.
  useLayoutEffect(() => scroll.moveTo(viewport.left, viewport.top));

  const placed = useMemo(() => placeMarks(marks, layout.sheet.name), [marks, layout]);

  /** The cell under a pointer; row or column 0 is a heading. @param {PointerEvent} event */
  function cellAt({ clientX, clientY }) {
    const bounds = scroller.current.getBoundingClientRect();
    const [x, y] = [clientX - bounds.left - headerWidth, clientY - bounds.top - HEADER_HEIGHT];
    return {
      row: y < 0 ? 0 : rows.at(y < down.fixed ? y : y + viewport.top),
      column: x < 0 ? 0 : columns.at(x < across.fixed ? x : x + viewport.left),
    };
  }

  /** @param {PointerEvent} event */
  function press(event) {
    if (event.button !== 0 || event.target instanceof HTMLTextAreaElement) return;
    const resized = event.target instanceof HTMLElement && Number(event.target.dataset.column);
    if (resized) return resize(resized, event);
    const start = cellAt(event);
    /** @param {Cell} cell */
    const areaAt = ({ row, column }) => ({
      top: start.row ? row || rows.at(viewport.top - 1) : 1,
      bottom: start.row ? row || rows.at(viewport.top - 1) : LAST_ROW,
      left: start.column ? column || columns.at(viewport.left - 1) : 1,
      right: start.column ? column || columns.at(viewport.left - 1) : LAST_COLUMN,
    });
    onSelect(areaAt(start), event, true);
    if (event.pointerType === "touch") return;
    drag((move) => {
      const area = areaAt(cellAt(move));
      onSelect(area, move, false);
      if (start.row && start.column) scroll.reveal(layout, area);
    });
  }

  /** @param {number} column @param {PointerEvent} press */
  function resize(column, press) {
    let pixels = columns.size(column);
    /** @param {PointerEvent} move */
    function onMove({ clientX }) {
      pixels = Math.max(LEAST_COLUMN_PIXELS, columns.size(column) + Math.round(clientX - press.clientX));
      setGuide(headerWidth + columns.start(column) + pixels + (column <= across.frozen ? viewport.left : 0));
    }
    drag(onMove, (isDropped) => {
      setGuide(0);
      if (isDropped && pixels !== columns.size(column)) onResize?.(column, pixels / PIXELS_PER_POINT / layout.zoom);
    });
  }

  function onScroll() {
    scroll.moveTo(scroller.current.scrollLeft, scroller.current.scrollTop);
    rerender();
  }

  const beyond = (/** @type {Layout["rows"]} */ axis, /** @type {number} */ pixel, /** @type {number} */ spare) =>
    axis.end(Math.min(axis.at(pixel) + spare, axis.count));
  const width = beyond(columns, Math.max(extent.width, viewport.left + viewport.width), SPARE.columns);
  const height = beyond(rows, Math.max(extent.height, viewport.top + viewport.height), SPARE.rows);
  const tracks = {
    "--zoom": String(layout.zoom),
    gridTemplateColumns: `${headerWidth + across.fixed}px ${width - across.fixed}px`,
    gridTemplateRows: `${HEADER_HEIGHT + down.fixed}px ${height - down.fixed}px`,
  };

  /** @param {0 | 1} y @param {0 | 1} x 0 is the frozen part */
  const quadrant = (y, x) => {
    const origin = { left: x ? -across.fixed : headerWidth, top: y ? -down.fixed : HEADER_HEIGHT };
    const edges = `${!y && down.frozen ? "above-frozen" : ""} ${!x && across.frozen ? "beside-frozen" : ""}`;
    return html`<div class="quadrant ${y ? "" : "top"} ${x ? "" : "left"} ${edges}" aria-hidden="true">
      <div class="origin" style=${origin}>
        <${Cells} ...${{ layout, placed, typed, selected }} rows=${down.lines[y]} columns=${across.lines[x]} />
        ${
          !y &&
          columns.visible(...across.lines[x]).map((column) => {
            const rect = {
              left: columns.start(column),
              top: -HEADER_HEIGHT,
              width: columns.size(column),
              height: HEADER_HEIGHT,
            };
            const edge = onResize && html`<i class="resizer" data-column=${column} />`;
            return heading(
              columnName(column),
              rect,
              selected && selected.left <= column && column <= selected.right,
              edge,
            );
          })
        }
        ${
          !x &&
          rows.visible(...down.lines[y]).map((row) => {
            const rect = { left: -headerWidth, top: rows.start(row), width: headerWidth, height: rows.size(row) };
            return heading(String(row), rect, selected && selected.top <= row && row <= selected.bottom);
          })
        }
        ${!x && !y && heading("", { left: -headerWidth, top: -HEADER_HEIGHT, width: headerWidth, height: HEADER_HEIGHT }, false)}
      </div>
    </div>`;
  };

  /** The input stays in sight, where an input method can put its candidates, even if its cell does not. @param {Area} area */
  function inputRect(area) {
    const { left, top, width, height } = layout.rect(area);
    const x =
      area.left <= across.frozen ? left : clamp(left - viewport.left, across.fixed, viewport.width - headerWidth - 20);
    const y =
      area.top <= down.frozen ? top : clamp(top - viewport.top, down.fixed, viewport.height - HEADER_HEIGHT - 10);
    return {
      left: headerWidth + viewport.left + x,
      top: HEADER_HEIGHT + viewport.top + y,
      minWidth: width,
      minHeight: height,
    };
  }

  const keepFocus = (/** @type {Event} */ event) =>
    event.target instanceof HTMLTextAreaElement || event.preventDefault();
  return html`<div class="grid" ref=${scroller} onScroll=${onScroll} role="group" aria-label=${label} tabindex=${input ? -1 : 0}>
    <div class="quadrants" style=${tracks} onPointerDown=${press} onMouseDown=${keepFocus} onDblClick=${onOpen}>
      ${quadrant(0, 0)}${quadrant(0, 1)}${quadrant(1, 0)}${quadrant(1, 1)}
      ${guide > 0 && html`<div class="guide" style=${{ left: guide, top: viewport.top, height: viewport.height }} />`}
      ${input && html`<div class="input-holder" style=${inputRect(input.area)}>${input.element}</div>`}
    </div>
  </div>`;
}

/** The cells of a new row or column are marked by that alone. @param {Mark[]} marks @param {string} sheet */
function placeMarks(marks, sheet) {
  const placed = marks.flatMap((mark) => {
    const area = mark.place.sheet === sheet && parseArea(mark.place.range ?? "");
    return area ? [{ mark, area, isLines: isWholeRows(area) || isWholeColumns(area) }] : [];
  });
  const newLines = placed.filter(({ mark, isLines }) => isLines && mark.kind === "added");
  return placed.filter(
    ({ mark, area, isLines }) =>
      isLines || mark.isActive || mark.kind !== "added" || !newLines.some((lines) => covers(lines.area, area)),
  );
}

/** @param {string} name @param {Rect} rect @param {boolean | null} isSelected @param {Children} [edge] */
const heading = (name, rect, isSelected, edge) =>
  html`<div class="heading-cell ${isSelected ? "selected" : ""}" key=${name} style=${rect}>${name}${edge}</div>`;

/**
 * @param {{layout: Layout, rows: Lines, columns: Lines, placed: {mark: Mark, area: Area}[], typed: Typed[],
 *   selected: Area | null}} props
 */
function Cells({ layout, rows, columns, placed, typed, selected }) {
  if (rows[0] > rows[1] || columns[0] > columns[1]) return null;
  const sight = { top: rows[0], bottom: rows[1], left: columns[0], right: columns[1] };
  // A mark on whole columns would be millions of pixels tall.
  const rectOf = (/** @type {Area} */ { top, left, bottom, right }) =>
    layout.rect({
      top: Math.max(top, sight.top - 1),
      left: Math.max(left, sight.left - 1),
      bottom: Math.min(bottom, sight.bottom + 1),
      right: Math.min(right, sight.right + 1),
    });
  const tiles = layout.tiles(rows, columns).map((tile) => ({ ...tile, ...layout.newest(tile.piece) }));
  const scale = PIXELS_PER_POINT * layout.zoom;
  /** @type {CellContent[]} */
  const doubtful = tiles.flatMap(
    ({ view }) => view?.cells.filter((/** @type {CellContent} */ cell) => cell.status) ?? [],
  );
  return html`
    <div>${tiles.map(
      ({ x, y, picture, error }) => html`<div class="tile" key=${`${x.start} ${y.start}`}
        style=${{ left: x.start, top: y.start, width: x.size, height: y.size }}>
        ${picture && html`<${Picture} picture=${picture} scale=${scale} part=${{ left: x.inset, top: y.inset, width: x.size, height: y.size }} />`}
        ${Boolean(error) && html`<p>${errorText(error)}</p>`}
      </div>`,
    )}</div>
    <div>${doubtful.map((cell) => html`<div class="mark doubtful" style=${layout.rect(spanning(cell))} />`)}</div>
    <div>${typed.map(({ area, text }) => html`<div class="typed" style=${layout.rect(area)}>${text}</div>`)}</div>
    <div>${placed.map(({ mark, area }) => (meet(area, sight) ? html`<${MarkBox} mark=${mark} rect=${rectOf(layout.areaBetween(...corners(area)))} />` : null)).filter(Boolean)}</div>
    ${selected && meet(selected, sight) && html`<div class="selection" style=${rectOf(selected)} />`}`;
}
