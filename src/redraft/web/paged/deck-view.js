// A presentation: the strip of slides, and one slide, or its before and after.

import { useElement, useSize } from "../lib/hooks.js";
import { t } from "../lib/i18n.js";
import { html, useLayoutEffect, useRef, useState } from "../lib/preact.js";
import { peek, useFrame, usePieces } from "../lib/views.js";
import { Button, Empty, Pending } from "../lib/widgets.js";
import { isEdit } from "../review/marks.js";
import { Panes, placeIn } from "../review/panes.js";
import { boxesOn, holds, PageView, pageOf, pagePiece } from "./page.js";
import { useShapeEditing } from "./shape-editing.js";
import { Thumbnails } from "./thumbnails.js";

const MARGIN = 16;

/** @typedef {import("./page.js").PagedPane} PagedPane */
/** @typedef {import("./thumbnails.js").Slide} Slide */

/** The last pane's slides, and among them those that only the first has. @param {PagedPane[]} frame @returns {Slide[]} */
function slidesOf(frame) {
  const [first, last] = [frame[0], frame[frame.length - 1]];
  /** @type {Slide[]} */
  const slides = last.outline.pages.map((page) => {
    const marks = last.marks.filter((mark) => (isEdit(mark) || mark.kind === "conflict") && holds(page, mark.place));
    return { page, pane: last, mark: marks.find(({ place }) => place.id === page.id)?.kind ?? (marks[0] && "edited") };
  });
  first.outline.pages.forEach((page, index, pages) => {
    if (slides.some((slide) => slide.page.id === page.id)) return;
    const after = slides.findIndex((slide) => slide.page.id === pages[index - 1]?.id);
    slides.splice(after + 1, 0, { page, pane: first, mark: "removed" });
  });
  return slides;
}

/** @param {ViewerProps} props */
export function DeckView({ panes, focus, submit, onPick }) {
  const [chosen, setChosen] = useState(/** @type {number | undefined} */ (undefined));
  const [selected, setSelected] = useState(/** @type {number | null} */ (null));
  const shown = useRef(/** @type {{id?: number, reached?: Focus | null}} */ ({})).current;
  const pageIn = (/** @type {PagedPane} */ pane) => pane.outline.pages.filter((page) => page.id === shown.id);
  const { frame, error } = useFrame(panes, (/** @type {PagedPane[]} */ next) =>
    next.flatMap((pane) => pageIn(pane).map((page) => pagePiece(pane, page))),
  );

  useLayoutEffect(() => {
    const page = frame?.map((pane) => pageOf(pane, placeIn(pane, focus))).findLast(Boolean);
    if (!page || shown.reached === focus) return;
    shown.reached = focus;
    setChosen(page.id);
    setSelected(focus?.place?.id ?? null);
  });

  if (error || !frame) return html`<${Pending} error=${error} />`;
  const slides = slidesOf(frame);
  const slide = slides.find((each) => each.page.id === chosen) ?? slides[0];
  if (!slide) return html`<${Empty} icon="slide" title=${t("This presentation has no slides")} />`;
  shown.id = slide.page.id;
  const last = frame[frame.length - 1];

  /** @param {Slide} moved @param {number} position */
  function move({ page, pane }, position) {
    if (!pane.revision || position === page.page || position < 1 || position > pane.outline.pages.length) return;
    const calls = [
      [
        { method: "slide", args: [page.page] },
        { method: "move_to", args: [position] },
      ],
    ];
    setChosen(page.id);
    submit?.({ base: pane.revision, calls, location: `slide ${page.page}` });
  }

  const content = (/** @type {PagedPane} */ pane) =>
    pageIn(pane).length
      ? html`<${SlideStage} key=${shown.id} page=${pageIn(pane)[0]} ...${{ pane, selected, setSelected }}
          submit=${pane.revision ? submit : null} onPick=${pane === last ? onPick : null} />`
      : html`<${Empty} icon="slide" title=${t("This slide is not in this version")} />`;
  return html`<div class="viewer">
    ${
      submit &&
      html`<div class="format-bar">
        <${Button} look="quiet" icon="up" onClick=${() => move(slide, slide.page.page - 1)}>${t("Move slide up")}<//>
        <${Button} look="quiet" icon="down" onClick=${() => move(slide, slide.page.page + 1)}>${t("Move slide down")}<//>
        <hr />
        <span class="muted">${t("Drag a shape to move it. Double-click to edit its text.")}</span>
      </div>`
    }
    <div class="deck">
      <${Thumbnails} slides=${slides} chosen=${slide} onChoose=${setChosen} onMove=${submit && move} />
      <${Panes} panes=${frame} content=${content} />
    </div>
  </div>`;
}

/**
 * @param {{pane: PagedPane, page: PageOutline, selected: number | null, setSelected: (id: number | null) => void,
 *   submit: Submit | null, onPick: ViewerProps["onPick"] | null}} props
 */
function SlideStage({ pane, page, selected, setSelected, submit, onPick }) {
  const stage = useElement();
  const { width, height } = useSize(stage);
  const scale = Math.max(0, Math.min((width - 2 * MARGIN) / page.width, (height - 2 * MARGIN) / page.height));
  usePieces([pagePiece(pane, page)]);
  const box = pane.revision ? boxesOn(pane, page).find((each) => each.id === selected) : undefined;
  const editing = useShapeEditing(box, scale, pane.revision ?? 0, submit);

  const picked = {
    place: { id: box?.id ?? page.id, page: page.page },
    location: box?.location ?? `slide ${page.page}`,
  };
  useLayoutEffect(() => {
    onPick?.(pane.revision ? picked : null);
    return () => onPick?.(null);
  }, [JSON.stringify(picked), Boolean(pane.revision)]);

  const boxProps = (/** @type {Box} */ each) => ({
    onFocus: () => setSelected(each.id),
    onMouseDown: () => setSelected(each.id),
    ...editing.boxProps(each),
  });
  const deselect = (/** @type {Event} */ { target }) =>
    (target === stage.current || (target instanceof Element && target.matches(".page"))) && setSelected(null);
  const notes = peek(pagePiece(pane, page))?.view?.notes;
  return html`
    <div class="slide-stage ${submit ? "editable" : ""}" ref=${stage} onPointerDown=${deselect}>
      <${PageView} ...${{ pane, page, scale, boxProps }} selected=${box?.id}>${editing.overlay}<//>
      ${page.hidden && html`<span class="badge">${t("Hidden in the slide show")}</span>`}
    </div>
    <p class="notes ${notes?.trim() ? "filled" : ""}" tabindex="0"><strong>${t("Speaker notes")}</strong> ${notes}</p>`;
}
