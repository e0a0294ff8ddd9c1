// What a person does to cells, as Facade calls.

import { useLatest, useLeaveGuard, useRerender } from "../lib/hooks.js";
import { useLayoutEffect, useRef, useState } from "../lib/preact.js";
import { reported } from "../lib/toasts.js";
import { fetchPiece } from "../lib/views.js";
import { areaName, corners, spanning } from "./address.js";
import { clipboardText, parseClipboard } from "./clipboard.js";

/** @typedef {import("./layout.js").Layout} Layout */
/** Cells as they were addressed in one revision. @typedef {{area: Area, sheet: SheetOutline, revision: number}} Spot */
/** `isAmending` is Excel's edit mode, where arrows move the caret. `stem` is the formula before a pointed-at range.
 * @typedef {{spot: Spot, text: string, original: string | null, isAmending: boolean, stem?: string}} Draft */

/** The last copy made here. Pasted back, it brings formulas and formats. @type {(Spot & {path: string, text: string, isCut: boolean}) | null} */
let copied = null;

/** @param {Spot} spot @param {Step} step @returns {Step[]} */
const onRange = ({ sheet, area }, step) => [
  { method: "sheet", args: [sheet.name] },
  { method: "range", args: [areaName(area)] },
  step,
];

/** @param {string[][]} rows @param {Area} start @returns {Area} */
const filledBy = (rows, { top, left }) => ({
  top,
  left,
  bottom: top + rows.length - 1,
  right: left + rows[0].length - 1,
});

/** Text from elsewhere never runs as a formula. @param {string} text */
const pastedRows = (text) => parseClipboard(text).map((row) => row.map((each) => each.replace(/^[=']/, "'$&")));

/** @param {Spot} spot */
const locationOf = ({ sheet, area }) => `${sheet.name}!${areaName(area)}`;

/** @param {Layout} layout @param {number} revision @param {import("./selection.js").Selection} selection @param {Submit | null} submit */
export function useEditing(layout, revision, selection, submit) {
  const rerender = useRerender();
  const held = useRef({ draft: /** @type {Draft | null} */ (null), submit }).current;
  const [typed, setTyped] = useState(/** @type {{spot: Spot, text: string, until: number}[]} */ ([]));
  const latest = useLatest({ layout, revision });
  // What is typed when editing ends is still sent, and so is saved or handed back.
  held.submit = submit ?? held.submit;
  useLeaveGuard(held.draft !== null);
  useLayoutEffect(() => () => commit(), [submit === null]);

  const spotOf = (/** @type {Area} */ area) => ({ area, sheet: layout.sheet, revision });

  /** @param {Spot} spot @returns {Spot} */
  function today({ area, sheet }) {
    const { layout, revision } = latest.current;
    return {
      area: spanning(...corners(area).map((cell) => layout.follow(cell, sheet))),
      sheet: layout.sheet,
      revision,
    };
  }

  /** @param {Draft | null} draft */
  function setDraft(draft) {
    held.draft = draft;
    rerender();
  }

  /** From the spot's first cell on. @param {Spot} spot @param {string} typed @param {(typed: string) => string[][]} parse */
  function enter(spot, typed, parse) {
    const rows = parse(typed);
    const filled = { ...spot, area: filledBy(rows, spot.area) };
    const calls = [onRange(filled, { method: "enter", args: [rows] })];
    const again = (/** @type {string} */ corrected) => enter(today(spot), corrected, parse);
    return held.submit?.({ base: spot.revision, calls, location: locationOf(filled), typed, again, isInPlace: true });
  }

  async function commitDraft(/** @type {Draft} */ { spot, text }) {
    const entry = { spot, text, until: Infinity };
    setTyped((earlier) => [...earlier.filter((each) => each.until > latest.current.revision), entry]);
    entry.until = (await enter(spot, text, (typed) => [[typed]])) ?? 0;
    rerender();
  }

  function commit() {
    const { draft } = held;
    setDraft(null);
    if (draft && draft.text !== draft.original) commitDraft(draft);
  }

  /** @param {Step} step */
  function onSelected(step) {
    commit();
    const spot = spotOf(selection.area);
    submit?.({ base: revision, calls: [onRange(spot, step)], location: locationOf(spot), isInPlace: true });
  }

  const pending = typed
    .filter(({ until }) => until > revision)
    .map(({ spot, text }) => ({ area: today(spot).area, text }));
  const input = () =>
    pending.findLast(({ area }) => areaName(area) === areaName(selection.block))?.text ??
    layout.contentAt(selection.cell)?.input ??
    "";

  return {
    pending,
    commit,
    input,
    get draft() {
      return held.draft;
    },
    cancel: () => setDraft(null),
    /** @param {string} text */
    type(text, isAmending = false) {
      const original = layout.tileAt(selection.cell) ? input() : null;
      setDraft({ ...(held.draft ?? { spot: spotOf(selection.block), original, isAmending }), text, stem: undefined });
    },
    async open() {
      if (!layout.tileAt(selection.cell)) await fetchPiece(layout.pieceAt(selection.cell)).loading;
      if (submit && !held.draft) this.type(input(), true);
    },
    /** In a formula that wants an operand, a click names cells. Says whether it did. @param {Area} area */
    pointAt(area) {
      const { draft } = held;
      const stem = draft?.stem ?? draft?.text.match(/^=(.*[-+*/^&(,:<>=])?$/s)?.[0];
      if (draft && stem) setDraft({ ...draft, stem, text: stem + areaName(area) });
      return Boolean(stem);
    },
    clear: () => onSelected({ method: "clear" }),
    /** @param {Fields} style */
    setStyle: (style) => onSelected({ method: "set_style", kwargs: style }),
    /** @param {"bold" | "italic"} name */
    toggle(name) {
      this.setStyle({ [name]: !layout.contentAt(selection.cell)?.[name] });
    },
    /** @param {string} method @param {...number} args */
    onSheet(method, ...args) {
      commit();
      const calls = [
        [
          { method: "sheet", args: [layout.sheet.name] },
          { method, args },
        ],
      ];
      submit?.({ base: revision, calls, location: locationOf(spotOf(selection.area)) });
    },
    /** @param {ClipboardEvent} event */
    copy(event) {
      event.preventDefault();
      const source = { ...spotOf(selection.area), path: layout.source.path, isCut: event.type === "cut" };
      const remember = (/** @type {string} */ text) => {
        copied = revision ? { ...source, text } : null;
        return text;
      };
      const text = clipboardText(layout, selection.area);
      if (typeof text === "string") event.clipboardData?.setData("text/plain", remember(text));
      else reported(text.then((fetched) => navigator.clipboard.writeText(remember(fetched))));
    },
    /** @param {ClipboardEvent} event */
    paste(event) {
      event.preventDefault();
      const text = event.clipboardData?.getData("text/plain").replaceAll("\r\n", "\n") ?? "";
      const { area } = selection;
      const to = spotOf(area);
      if (copied?.text === text && copied.path === layout.source.path && copied.sheet.id === layout.sheet.id) {
        const { isCut } = copied;
        const step = {
          method: isCut ? "move_to" : "copy_to",
          args: [areaName(isCut ? spanning(corners(area)[0]) : area)],
        };
        submit?.({
          base: revision,
          calls: [onRange(today(copied), step)],
          location: locationOf(to),
          isInPlace: !isCut,
        });
        if (isCut) copied = null;
      } else if (text) {
        selection.selectArea(filledBy(pastedRows(text), area));
        enter(to, text, pastedRows);
      }
    },
  };
}

/** @typedef {ReturnType<typeof useEditing>} Editing */
