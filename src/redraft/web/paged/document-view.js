// A document's pages. Side by side, the two versions scroll so that the same paragraph stays level in both.

import { useElement, useRerender, useSize } from "../lib/hooks.js";
import { t } from "../lib/i18n.js";
import { html, useLayoutEffect, useRef, useState } from "../lib/preact.js";
import { fetchPiece, PIXELS_PER_POINT, useFrame, usePieces } from "../lib/views.js";
import { Pending } from "../lib/widgets.js";
import { useZoom } from "../lib/zoom.js";
import { Panes, placeIn } from "../review/panes.js";
import { useExtent } from "./extent.js";
import { boxesOn, PageView, pageOf, pagePiece, rectOf } from "./page.js";
import { useOverlays } from "./paragraph-overlays.js";

/** Between pages, in points; and beside one, with room for a scroll bar, in pixels. */
const GAP = 15;
const MARGIN = 24;
/** Side by side, some of each page's margins is given up for larger text. */
const CROPPED = 1.25;
const OVERSCAN = 400;

/** @typedef {import("./page.js").PagedPane} PagedPane */

/** Where the pages of one pane lie in its scroller. */
class Column {
  /** Where this code last scrolled it to, which is not the reader scrolling. */
  expected = 0;
  scale = 0;

  /** @param {PagedPane} pane @param {HTMLElement} element */
  constructor(pane, element) {
    this.pane = pane;
    this.element = element;
  }

  /** @param {PagedPane} pane */
  measure(pane = this.pane) {
    const { pages } = pane.outline;
    const { scale } = this;
    const tops = [GAP * scale];
    for (const page of pages) tops.push(tops[tops.length - 1] + (page.height + GAP) * scale);
    const [from, to] = [
      this.element.scrollTop - OVERSCAN,
      this.element.scrollTop + this.element.clientHeight + OVERSCAN,
    ];
    return { scale, tops, inSight: pages.filter((_, index) => scale && tops[index] < to && tops[index + 1] > from) };
  }

  /** How far down a place is; its page's top, until that has been fetched. @param {Place | null | undefined} place */
  offsetOf(place) {
    const page = pageOf(this.pane, place);
    const { scale, tops } = this.measure();
    return page && tops[page.page - 1] + (rectOf(boxesOn(this.pane, page), place?.id)?.top ?? 0) * scale;
  }

  /** @param {number} top */
  scrollTo(top) {
    this.element.scrollTop = top;
    this.expected = this.element.scrollTop;
  }

  /** Where the eye rests, and so where two columns are level. */
  get line() {
    return this.element.scrollTop + this.element.clientHeight / 3;
  }

  /** Levels another column by the first paragraph in sight that both have. @param {Column} other */
  async lead(other) {
    await Promise.all(this.measure().inSight.map((page) => fetchPiece(pagePiece(this.pane, page)).loading));
    const { scale, tops, inSight } = this.measure();
    const placed = inSight.flatMap((page) =>
      boxesOn(this.pane, page).map(({ id, top }) => ({ id, top: tops[page.page - 1] + top * scale })),
    );
    const anchor = placed.find(({ id, top }) => top >= this.line - 1 && pageOf(other.pane, { id }));
    const page = anchor && pageOf(other.pane, anchor);
    if (!page || this.element.scrollTop === 0) return other.scrollTo(this.element.scrollTop);
    await fetchPiece(pagePiece(other.pane, page)).loading;
    other.scrollTo((other.offsetOf(anchor) ?? 0) - (anchor.top - this.element.scrollTop));
  }
}

/** @param {PagedPane} pane */
const widthOf = (pane) => Math.max(...pane.outline.pages.map((page) => page.width));

/** @param {ViewerProps} props */
export function DocumentView({ panes, focus, submit, onPick }) {
  const columns = useRef(/** @type {Map<boolean, Column>} */ (new Map())).current;
  const reached = useRef(/** @type {Focus | null} */ (null));
  const [selected, setSelected] = useState(/** @type {number | null} */ (null));
  const leader = useRef(true);
  const extent = useExtent(
    panes,
    Math.max(0, ...[...columns.values()].map((each) => each.measure().inSight.at(-1)?.page ?? 0)),
  );
  const { frame, error } = useFrame(
    panes,
    (/** @type {PagedPane[]} */ next) =>
      next.flatMap(
        (pane) =>
          columns
            .get(true)
            ?.measure(pane)
            .inSight.map((page) => pagePiece(pane, page)) ?? [],
      ),
    extent.query,
  );

  const viewer = useElement();
  const room = useSize(viewer).width / (frame?.length ?? 1) - 2 * MARGIN;
  const fitting = frame && room > 0 ? room / PIXELS_PER_POINT / Math.max(...frame.map(widthOf)) : 1;
  const [zoom, zoomControl] = useZoom(Math.min(1, fitting * (frame?.[1] ? CROPPED : 1)));
  const scale = zoom * PIXELS_PER_POINT;

  /** @param {Column} column */
  function level(column) {
    leader.current = column === columns.get(true);
    for (const other of columns.values()) if (other !== column) column.lead(other);
  }

  useLayoutEffect(() => {
    if (frame && reached.current !== focus) extent.reach(frame, focus);
    const column = [columns.get(true), columns.get(false)].find(
      (each) => each && pageOf(each.pane, placeIn(each.pane, focus)),
    );
    const place = column && placeIn(column.pane, focus);
    const page = column && pageOf(column.pane, place);
    if (!page || reached.current === focus) return;
    reached.current = focus;
    fetchPiece(pagePiece(column.pane, page)).loading.then(() => {
      if (reached.current !== focus) return;
      const { scrollTop, clientHeight } = column.element;
      const offset = column.offsetOf(place) ?? 0;
      if (offset < scrollTop + MARGIN || offset > scrollTop + clientHeight * 0.7)
        column.scrollTo(offset - clientHeight / 3);
      if (column.pane.revision) setSelected(place?.id ?? null);
      level(column);
    });
  });
  useLayoutEffect(() => {
    const column = columns.get(leader.current) ?? columns.get(true);
    if (column) level(column);
  }, [frame?.map((pane) => pane.outline.pages.length).join(), scale]);

  const newest = panes.at(-1)?.revision ?? 0;
  const content = (/** @type {PagedPane} */ pane) =>
    html`<${Pages} ...${{ pane, newest, columns, scale, selected, setSelected }} isLast=${pane === frame?.at(-1)} onScroll=${level} onEnd=${extent.readOn}
      submit=${pane.revision ? submit : null} onPick=${pane === frame?.at(-1) ? onPick : null} />`;
  return html`<div class="viewer document" ref=${viewer}>
    ${submit && html`<p class="format-bar muted">${t("Click a paragraph to edit it. It is saved when you leave it.")}</p>`}
    ${error || !frame ? html`<${Pending} error=${error} />` : html`<${Panes} panes=${frame} content=${content} />${zoomControl}`}
  </div>`;
}

/**
 * @param {{pane: PagedPane, newest: number, columns: Map<boolean, Column>, scale: number, isLast: boolean, onScroll: (column: Column) => void,
 *   onEnd: (pane: PagedPane) => void, selected: number | null, setSelected: (id: number) => void, submit: Submit | null, onPick: ViewerProps["onPick"] | null}} props
 */
function Pages({ pane, newest, columns, scale, isLast, onScroll, onEnd, selected, setSelected, submit, onPick }) {
  const scroller = useElement();
  const rerender = useRerender();
  const { height } = useSize(scroller);
  useLayoutEffect(() => {
    columns.set(isLast, Object.assign(new Column(pane, scroller.current), { scale }));
    return () => columns.delete(isLast);
  }, []);
  const column = columns.get(isLast);
  // Read before the new scale changes what can be scrolled.
  const resting = column?.element.scrollTop ? column.line / column.scale : 0;
  if (column) Object.assign(column, { pane, scale });
  useLayoutEffect(() => {
    const element = scroller.current;
    element.scrollLeft = (element.scrollWidth - element.clientWidth) / 2;
    if (resting) column?.scrollTo(resting * scale - element.clientHeight / 3);
  }, [scale]);
  const { tops = [], inSight = [] } = column?.measure() ?? {};
  usePieces(inSight.map((page) => pagePiece(pane, page)));
  const { pages, more } = pane.outline;
  useLayoutEffect(
    () => void (column && column.element.scrollTop + height + OVERSCAN > tops[pages.length] && onEnd(pane)),
  );
  const { open, overlays } = useOverlays(pane, newest, submit, scale, tops);

  const home = pageOf(pane, selected === null ? null : { id: selected });
  const location = home && pane.revision && boxesOn(pane, home).find((box) => box.id === selected)?.location;
  useLayoutEffect(
    () => onPick?.(location && selected !== null ? { place: { id: selected }, location } : null),
    [selected, location],
  );

  function scrolled() {
    rerender();
    if (!column || column.element.scrollTop === column.expected) return;
    column.expected = -1;
    onScroll(column);
  }

  const boxProps = (/** @type {Box} */ box) => ({
    onFocus: () => setSelected(box.id),
    onClick: (/** @type {MouseEvent} */ event) => {
      setSelected(box.id);
      open(box, event.detail ? { x: event.clientX, y: event.clientY } : undefined);
    },
  });
  // The spare height lets a last paragraph rise to the line.
  const size = { width: widthOf(pane) * scale, height: (tops.at(-1) ?? 0) + height / 2 };
  return html`<div class="pages ${submit ? "editable" : ""}" ref=${scroller} onScroll=${scrolled} tabindex="0" role="group" aria-label=${pane.caption}>
    <div class="column" style=${size}>
      <div>${inSight.map(
        (page) => html`<div class="sheet-of-paper" key=${page.page} style=${{ top: tops[page.page - 1] }}>
          <${PageView} ...${{ pane, page, scale, boxProps }} selected=${pane.revision ? selected : null} />
        </div>`,
      )}</div>
      ${more && html`<div class="empty" style=${{ top: tops.at(-1) }}><span class="muted">${t("Loading")}…</span></div>`}
      ${overlays}
    </div>
  </div>`;
}
