// How much of a long document is asked for. Laying out takes time, so it goes no further than the reader has.

import { useRerender } from "../lib/hooks.js";
import { useRef } from "../lib/preact.js";
import { placeIn } from "../review/panes.js";
import { pageOf } from "./page.js";

const FIRST_PAGES = 2;
const GROWTH = 2;

/** @typedef {import("./page.js").PagedPane} PagedPane */

/**
 * `query` is for the outlines. New content starts again from what is in sight, so an edit near the start stays quick.
 * @param {Pane[]} panes @param {number} lastInSight a page
 */
export function useExtent(panes, lastInSight) {
  const rerender = useRerender();
  const held = useRef({ content: "", query: { pages: 0, reach: /** @type {number[]} */ ([]) } }).current;
  const content = panes.map((pane) => pane.source.key).join();
  if (held.content !== content) {
    Object.assign(held, { content, query: { pages: lastInSight || FIRST_PAGES, reach: [] } });
  }

  /** @param {typeof held.query} query */
  function ask(query) {
    if (JSON.stringify(query) === JSON.stringify(held.query)) return;
    held.query = query;
    rerender();
  }

  return {
    query: held.query,
    /** Goes on to a place, unless every pane that may have it shows it. @param {PagedPane[]} frame @param {Focus | null} focus */
    reach(frame, focus) {
      const missing = frame.filter((pane) => pane.outline.more && !pageOf(pane, placeIn(pane, focus)));
      const reach = [...new Set(missing.flatMap((pane) => placeIn(pane, focus)?.id ?? []))];
      if (reach.some((id) => !held.query.reach.includes(id)))
        ask({ ...held.query, reach: [...held.query.reach, ...reach] });
    },
    /** The reader has come to a pane's last page. @param {PagedPane} pane */
    readOn({ outline: { pages, more } }) {
      if (more && pages.length >= held.query.pages) ask({ ...held.query, pages: pages.length * GROWTH });
    },
  };
}
