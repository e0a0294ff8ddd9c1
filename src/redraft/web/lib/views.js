// Drawn pieces of a Unit (tiles, pages and slides), fetched when they come into sight and kept in bounded memory.

import { call, isOutage, pause } from "./api.js";
import { useLoad, useRerender } from "./hooks.js";
import { prepare } from "./picture.js";
import { useLayoutEffect, useRef, useState } from "./preact.js";

export const PIXELS_PER_POINT = 4 / 3;
/** The least is more than can be in sight at once. */
const [LEAST_PIECES, MOST_PIECES] = [80, 150];
const MOST_CHARACTERS = 40_000_000;
const REQUESTS_AT_ONCE = 3;

/** @typedef {{key: string, source: Source, query: Fields}} Wanted */
/** @typedef {{view?: any, picture?: import("./picture.js").Prepared, error?: unknown, loading: Promise<void>}} Piece */

/** Least recently used first. @type {Map<string, Piece>} */
const pieces = new Map();

/** @param {string} path @param {Fields} fields @param {unknown} [version] what else decides the content @returns {Source} */
export const sourceOf = (path, fields, version) => ({ key: JSON.stringify([path, fields, version]), path, fields });

/** @param {Source} source @param {Fields} query @returns {Wanted} */
export const pieceOf = (source, query) => ({ key: source.key + JSON.stringify(query), source, query });

/** @param {Wanted} wanted @returns {Piece | undefined} */
export function peek({ key }) {
  const piece = pieces.get(key);
  if (piece && pieces.delete(key)) pieces.set(key, piece);
  return piece;
}

/** @param {Wanted} wanted */
export function fetchPiece(wanted) {
  const known = peek(wanted);
  if (known) return known;
  /** @type {Piece} */
  const piece = { loading: draw(wanted).then((drawn) => void Object.assign(piece, drawn)) };
  pieces.set(wanted.key, piece);
  forgetOldest();
  return piece;
}

const pictures = () => new Set([...pieces.values()].flatMap(({ picture }) => picture ?? []));

function forgetOldest() {
  const held = pictures();
  const weight = () => [...pictures()].reduce((sum, { svg }) => sum + svg.length, 0);
  for (const key of pieces.keys()) {
    if (pieces.size <= LEAST_PIECES || (pieces.size <= MOST_PIECES && weight() <= MOST_CHARACTERS)) break;
    pieces.delete(key);
  }
  const kept = pictures();
  for (const { url } of [...held].filter((picture) => !kept.has(picture))) URL.revokeObjectURL(url);
}

/** Most of what is in sight is the same in the next revision, and is not drawn again. @param {Wanted} wanted */
async function draw({ key, source, query }) {
  try {
    const { svg, ...view } = (await call(`${source.path}/view`, { ...source.fields, query })).view;
    if (!svg) return { view };
    const same = [...pictures()].find((picture) => picture.svg === svg);
    return { view, picture: same ?? (await prepare(svg, view.width, view.height)) };
  } catch (error) {
    // Forgetting a failure is what lets it be tried again.
    const forgotten = pause(isOutage(error) ? 1000 : 10_000).then(() => pieces.delete(key));
    if (isOutage(error)) await forgotten;
    return { error };
  }
}

/** Fetches a few at a time, so that a fast scroll never queues what has gone by. @param {Wanted[]} wanted */
export function usePieces(wanted) {
  const rerender = useRerender();
  const awaited = useRef(new Set()).current;
  useLayoutEffect(() => {
    for (const each of wanted) {
      if (awaited.size >= REQUESTS_AT_ONCE) break;
      const piece = fetchPiece(each);
      if (piece.view || piece.error || awaited.has(piece)) continue;
      awaited.add(piece);
      piece.loading.then(() => {
        awaited.delete(piece);
        rerender();
      });
    }
  });
}

/**
 * The panes with their outlines. Newer content replaces the old only when all that is in sight has arrived, so
 * nothing flickers, and the revision that an edit is based on is never newer than the screen. Meanwhile, `incoming`
 * is the frame of which some has arrived.
 * @template Outline @param {Pane[]} panes @param {(frame: (Pane & {outline: Outline})[]) => Wanted[]} inSight
 * @param {Fields} query for the outlines
 */
export function useFrame(panes, inSight, query = {}) {
  const [incoming, setIncoming] = useState(/** @type {(Pane & {outline: Outline})[]} */ ([]));
  const { value, error } = useLoad(panes.map((pane) => pieceOf(pane.source, query).key).join(), async () => {
    const frame = await Promise.all(
      panes.map(async (pane) => {
        const piece = fetchPiece(pieceOf(pane.source, query));
        await piece.loading;
        if (piece.error) throw piece.error;
        return { ...pane, outline: /** @type {Outline} */ (piece.view) };
      }),
    );
    const known = pictures();
    const arrivals = inSight(frame).map(async (wanted) => {
      const piece = fetchPiece(wanted);
      await piece.loading;
      if (piece.picture && !known.has(piece.picture) && arrivals.length > 1) setIncoming([...frame]);
    });
    await Promise.all(arrivals);
    return frame;
  });
  const current = (/** @type {Pane} */ shown, /** @type {number} */ index) =>
    [panes[index], ...panes].find((pane) => pane?.source.key === shown.source.key);
  const frame = value?.map((shown, index) => Object.assign(shown, current(shown, index)));
  return { frame, incoming, error: frame && isOutage(error) ? undefined : error };
}
