// One page or slide: its picture, the marks on it, and a box for each paragraph or shape.

import { t } from "../lib/i18n.js";
import { Picture } from "../lib/picture.js";
import { html } from "../lib/preact.js";
import { peek, pieceOf } from "../lib/views.js";
import { errorText, locationText } from "../lib/wording.js";
import { isEdit, MarkBox } from "../review/marks.js";
import { changedRects, union } from "./words.js";

/** @typedef {Pane & {outline: PagedOutline}} PagedPane */

/** @param {Pane} pane @param {PageOutline} page */
export const pagePiece = (pane, { page }) => pieceOf(pane.source, { page });

/** @param {Pane} pane @param {PageOutline} page @returns {Box[]} */
export const boxesOn = (pane, page) => peek(pagePiece(pane, page))?.view?.boxes ?? [];

/** @param {PageOutline} page @param {Place} place */
export const holds = (page, { id, page: number }) =>
  id === undefined ? page.page === number : page.id === id || page.ids.includes(id);

/** @param {PagedPane} pane @param {Place | null | undefined} place */
export const pageOf = ({ outline: { pages } }, place) =>
  place ? (pages.find((page) => holds(page, place)) ?? pages.find((page) => page.page === place.page)) : undefined;

/** A table is its paragraphs. @param {Box[]} boxes @param {number} [id] */
const partsOf = (boxes, id) => boxes.filter((box) => box.id === id || (id !== undefined && box.within?.includes(id)));

/** All that a node covers on a page. @param {Box[]} boxes @param {number} [id] @returns {Rect | undefined} */
export function rectOf(boxes, id) {
  const parts = partsOf(boxes, id);
  return parts.length ? union(parts) : undefined;
}

/** A change never alters, and nor does a fetched page. @type {WeakMap<Box[], WeakMap<Change, Rect[]>>} */
const foundWords = new WeakMap();

/** Where a change's words lie: the deleted ones on a page from before it. @param {Box[]} boxes @param {Mark} mark */
function wordRects(boxes, { change, place }, isBefore = false) {
  if (!change?.words) return [];
  const known = foundWords.get(boxes) ?? new WeakMap();
  const letters = () => partsOf(boxes, place.id).flatMap((box) => box.letters ?? []);
  /** @type {Rect[]} */
  const rects = known.get(change) ?? changedRects(letters(), change.words, isBefore ? "deleted" : "inserted");
  foundWords.set(boxes, known.set(change, rects));
  return rects;
}

/** Several changes to one shape or paragraph make one mark. @param {Mark[]} marks */
function merged(marks) {
  /** @type {Map<unknown, Mark>} */
  const found = new Map();
  for (const mark of marks) {
    const key = isEdit(mark) ? mark.place.id : mark;
    const earlier = found.get(key);
    found.set(
      key,
      earlier
        ? {
            ...mark,
            kind: earlier.kind === mark.kind ? mark.kind : "edited",
            isActive: earlier.isActive || mark.isActive,
          }
        : mark,
    );
  }
  return [...found.values()];
}

/** Points to pixels. @param {Rect} rect @param {number} scale */
export const scaled = ({ left, top, width, height }, scale) => ({
  left: left * scale,
  top: top * scale,
  width: width * scale,
  height: height * scale,
});

/**
 * @param {{pane: Pane, page: PageOutline, scale: number, selected: number | null,
 *   boxProps: (box: Box) => Fields, children?: Children}} props
 */
export function PageView({ pane, page, scale, selected, boxProps, children }) {
  const { picture, view, error } = peek(pagePiece(pane, page)) ?? {};
  /** @type {Box[]} */
  const boxes = view?.boxes ?? [];
  const whole = { left: 0, top: 0, width: page.width, height: page.height };
  const here = view ? pane.marks.filter((mark) => holds(page, mark.place)) : [];
  const words = here.flatMap((mark) => wordRects(boxes, mark, pane.isBefore).map((rect) => ({ mark, rect })));
  const marks = merged(here).flatMap((mark) => {
    const [left, top, width, height] = mark.box ?? [];
    const rect = mark.box ? { left, top, width, height } : rectOf(boxes, mark.place.id);
    const look = isEdit(mark) && words.some((word) => word.mark.place.id === mark.place.id) ? "worded" : "";
    return rect || mark.place.id === page.id ? [{ mark, look, rect: scaled(rect ?? whole, scale) }] : [];
  });
  const current = here.find((mark) => mark.isActive && isEdit(mark))?.place.id;
  return html`<div class="page" style=${{ width: page.width * scale, height: page.height * scale }}>
    ${picture && html`<${Picture} picture=${picture} scale=${scale} />`}
    ${Boolean(error) && html`<p class="failure" role="alert">${errorText(error)}</p>`}
    <div aria-hidden="true">${marks.map((each) => html`<${MarkBox} ...${each} />`)}</div>
    <div>${words.map(
      ({ rect }) =>
        html`<div class="word ${Boolean(pane.isBefore) === rect.width > 0 ? "removed" : "added"}" style=${scaled(rect, scale)} />`,
    )}</div>
    <div>${boxes.map(
      (
        box,
      ) => html`<button type="button" key=${box.id} class="box ${box.id === current ? "current" : ""}" data-id=${box.id} style=${scaled(box, scale)}
        aria-label=${[locationText(box.location), box.text].filter(Boolean).join(": ")} aria-pressed=${box.id === selected}
        ...${boxProps(box)} />`,
    )}</div>
    ${children}
    ${view?.undrawn.length > 0 && html`<p class="undrawn">${t("Not shown here: {things}", { things: view.undrawn.join(", ") })}</p>`}
  </div>`;
}
