// The strip of slides. While editing, a slide is moved by dragging it, or with Alt and an arrow key.

import { useElement, useRerender, useSize } from "../lib/hooks.js";
import { t } from "../lib/i18n.js";
import { ARROWS, clamp } from "../lib/input.js";
import { Picture } from "../lib/picture.js";
import { html, useLayoutEffect, useState } from "../lib/preact.js";
import { peek, usePieces } from "../lib/views.js";
import { pagePiece } from "./page.js";

const WIDTH = 112;

/** `pane` is the last one that has the slide. `mark` is how it changed. */
/** @typedef {{page: PageOutline, pane: import("./page.js").PagedPane, mark?: string}} Slide */

/** A picture that has not changed is not fetched again. @param {Slide} slide */
const thumbnail = ({ pane, page }) => ({ ...pagePiece(pane, page), key: `${pane.source.path} ${page.key}` });

/**
 * @param {{slides: Slide[], chosen: Slide, onChoose: (id?: number) => void,
 *   onMove: ((slide: Slide, position: number) => void) | null}} props
 */
export function Thumbnails({ slides, chosen, onChoose, onMove }) {
  const strip = useElement();
  const { height } = useSize(strip);
  const rerender = useRerender();
  const [dragged, setDragged] = useState(/** @type {Slide | null} */ (null));
  const index = slides.indexOf(chosen);
  const pitch = strip.current ? strip.current.scrollHeight / slides.length : 1;
  const first = strip.current ? Math.max(0, Math.floor(strip.current.scrollTop / pitch) - 1) : 0;
  const inSight = slides.slice(first, first + Math.ceil(height / pitch) + 3);
  usePieces(inSight.map(thumbnail));

  useLayoutEffect(() => {
    const button = /** @type {HTMLElement} */ (strip.current.children[index]);
    button.scrollIntoView({ block: "nearest" });
    if (strip.current.contains(document.activeElement)) button.focus();
  }, [index]);

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const [, down] = ARROWS[event.key] ?? [];
    if (!down) return;
    event.preventDefault();
    const next = slides[clamp(index + down, 0, slides.length - 1)];
    if (event.altKey) onMove?.(chosen, next.page.page);
    else onChoose(next.page.id);
  }

  return html`<div class="thumbnails" ref=${strip} role="group" aria-label=${t("Slides")} onScroll=${rerender} onKeyDown=${onKeyDown}>
    ${slides.map((slide) => {
      const { page, mark } = slide;
      const picture = inSight.includes(slide) && peek(thumbnail(slide))?.picture;
      const name = mark === "removed" ? t("Deleted slide") : t("Slide {n}", { n: page.page });
      const dragging = onMove && {
        draggable: true,
        onDragStart: () => setDragged(slide),
        onDragEnd: () => setDragged(null),
        onDragOver: (/** @type {Event} */ event) => dragged && event.preventDefault(),
        onDrop: () => dragged && onMove(dragged, page.page),
      };
      return html`<button type="button" key=${page.id} class="thumbnail ${page.hidden || mark === "removed" ? "faded" : ""}" aria-current=${slide === chosen}
        aria-label=${page.title ? `${name}: ${page.title}` : name} tabindex=${slide === chosen ? 0 : -1}
        onClick=${() => onChoose(page.id)} ...${dragging}>
        <span class="number">${mark === "removed" ? "–" : page.page}${mark && html`<i class="swatch ${mark}" />`}</span>
        <span class="picture" style=${{ width: WIDTH, height: (WIDTH * page.height) / page.width }}>
          ${picture && html`<${Picture} picture=${picture} scale=${WIDTH / page.width} />`}
        </span>
      </button>`;
    })}
  </div>`;
}
