// The selected cells, and the keys that move them. They stay on their cells when rows and columns come and go.

import { useRerender } from "../lib/hooks.js";
import { ARROWS, chord } from "../lib/input.js";
import { useRef } from "../lib/preact.js";
import { corners, LAST_COLUMN, LAST_ROW, spanning } from "./address.js";

/** @typedef {import("./layout.js").Layout} Layout */

const HOME = { row: 1, column: 1 };

/** @param {Layout} layout @param {import("./grid.js").Scroll} scroll */
export function useSelection(layout, scroll) {
  const rerender = useRerender();
  // Keys can come faster than renders, so this is not state.
  const held = useRef({ anchor: HOME, head: HOME, sheet: layout.sheet, isChosen: false, tabbedFrom: 0 }).current;
  if (held.sheet !== layout.sheet) {
    const [anchor, head] = [held.anchor, held.head].map((cell) => layout.follow(cell, held.sheet));
    Object.assign(held, { anchor, head, sheet: layout.sheet });
  }

  /** @param {Cell} anchor @param {Cell} head */
  function select(anchor, head = anchor) {
    Object.assign(held, { anchor, head, isChosen: true, tabbedFrom: 0 });
    rerender();
  }

  /** @param {Cell} cell @param {number} x @param {number} y @returns {Cell} */
  function beside(cell, x, y) {
    const block = layout.blockAt(cell);
    return {
      row: y ? layout.rows.step(y > 0 ? block.bottom : block.top, y) : cell.row,
      column: x ? layout.columns.step(x > 0 ? block.right : block.left, x) : cell.column,
    };
  }

  /** @param {Cell} cell */
  function goTo(cell, extend = false) {
    select(extend ? held.anchor : cell, cell);
    scroll.reveal(layout, spanning(cell));
  }

  /** @param {string} key @param {Cell} from @returns {Cell | undefined} */
  function destination(key, from) {
    const last = { row: Math.max(layout.sheet.rows, 1), column: Math.max(layout.sheet.columns, 1) };
    const paged = (/** @type {number} */ by) =>
      layout.rows.at(layout.rows.start(from.row) + by * 0.85 * scroll.viewport.height);
    const arrow = ARROWS[key];
    return arrow
      ? beside(from, ...arrow)
      : {
          "Mod+ArrowUp": { ...from, row: 1 },
          "Mod+ArrowDown": { ...from, row: Math.max(from.row, last.row) },
          "Mod+ArrowLeft": { ...from, column: 1 },
          "Mod+ArrowRight": { ...from, column: Math.max(from.column, last.column) },
          Home: { ...from, column: 1 },
          "Mod+Home": HOME,
          "Mod+End": last,
          PageUp: { ...from, row: paged(-1) },
          PageDown: { ...from, row: paged(1) },
        }[key];
  }

  return {
    get isChosen() {
      return held.isChosen;
    },
    get area() {
      return layout.areaBetween(held.anchor, held.head);
    },
    /** Where typing goes. */
    get block() {
      return layout.blockAt(held.anchor);
    },
    get cell() {
      return corners(this.block)[0];
    },
    /** @param {Area} area @param {Layout} [from] the version that `area` is addressed in */
    selectArea(area, extend = false, from = layout) {
      const [first, last] = corners(area);
      const anchor = extend ? from.follow(held.anchor, held.sheet) : first;
      held.sheet = from.sheet;
      select(anchor, last);
    },
    /** @param {number} x @param {number} y */
    move: (x, y) => goTo(beside(held.anchor, x, y)),
    /** @param {number} by */
    tab(by) {
      const tabbedFrom = held.tabbedFrom || held.anchor.column;
      this.move(by, 0);
      held.tabbedFrom = tabbedFrom;
    },
    /** After a run of Tabs, the next row starts under the first of them. @param {number} by */
    enter: (by) => goTo({ ...beside(held.anchor, 0, by), column: held.tabbedFrom || held.anchor.column }),
    /** Says whether the key was one that moves. @param {KeyboardEvent} event */
    navigate(event) {
      const key = chord(event);
      const to = destination(key, event.shiftKey ? held.head : held.anchor);
      if (to) goTo(to, event.shiftKey);
      if (key === "Mod+a") select(HOME, { row: LAST_ROW, column: LAST_COLUMN });
      return Boolean(to) || key === "Mod+a";
    },
  };
}

/** @typedef {ReturnType<typeof useSelection>} Selection */
