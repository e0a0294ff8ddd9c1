// Takes the text out of a drawn page or tile, for a canvas: a browser is several times slower at the same glyphs in SVG.
// Text that is turned, faded or covered by something later stays in the SVG, so the result always looks the same.

/** @typedef {{left: number, top: number, right: number, bottom: number}} Bounds */
/** One piece of text: (outline, across, up) for each glyph, in the space that `matrix` maps to the picture.
 * @typedef {{matrix: number[], color: string, glyphs: [Path2D, number, number][], bounds: Bounds, clip: Bounds}} Run */

const EVERYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
/** An underline or a border hides nothing, in points. */
const THINNEST_COVER = 2.5;
const EM = 1000;
const OUTLINE = /<path id="([^"]+)" d="([^"]*)"\/>/g;
const USE = /<use href="#([^"]+)" x="([^"]+)"(?: y="([^"]+)")?\/>/g;
const TAG = /<g transform="matrix\((\S+ 0 0 [^)]*)\)" fill="(#\w+)">((?:<use [^>]*>)+)<\/g>|<(\/?\w+)([^>]*)>/g;

/** @param {string} attributes @param {string} name */
const attribute = (attributes, name) => attributes.match(` ${name}="([^"]*)"`)?.[1];

/** @param {Bounds} a @param {Bounds} b @returns {Bounds} */
const common = (a, b) => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

/** @param {Bounds} a @param {Bounds} b */
export const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** @param {string} attributes @returns {Bounds} */
function boundsOf(attributes) {
  const [left, top, width, height] = ["x", "y", "width", "height"].map((name) => Number(attribute(attributes, name)));
  if (!Number.isNaN(width)) return { left, top, right: left + width, bottom: top + height };
  const points = attribute(attributes, "d")
    ?.match(/^[MLQCZ\d .-]{1,2000}$/)?.[0]
    .match(/-?[\d.]+/g);
  if (!points) return EVERYWHERE;
  const [xs, ys] = [0, 1].map((axis) => points.filter((_, index) => index % 2 === axis).map(Number));
  return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
}

/** What an element may hide, if anything. @param {string} attributes @param {boolean} isPlain it is in no group */
function coverOf(attributes, isPlain) {
  const isStroked = Number(attribute(attributes, "stroke-width")) >= THINNEST_COVER;
  if (attribute(attributes, "fill") === "none" && !isStroked) return null;
  if (!isPlain || isStroked || / (transform|filter)=/.test(attributes)) return EVERYWHERE;
  const bounds = boundsOf(attributes);
  return Math.min(bounds.right - bounds.left, bounds.bottom - bounds.top) < THINNEST_COVER ? null : bounds;
}

/** @param {RegExpExecArray} tag @param {Map<string, Path2D>} outlines @param {Bounds} clip @returns {Run} */
function runOf([, numbers, color, uses], outlines, clip) {
  const matrix = numbers.split(" ").map(Number);
  const [scale, , , , x, y] = matrix;
  /** @type {Run["glyphs"]} */
  const glyphs = Array.from(uses.matchAll(USE), ([, id, across, up = "0"]) => [
    /** @type {Path2D} */ (outlines.get(id)),
    Number(across),
    Number(up),
  ]);
  const starts = glyphs.map(([, across]) => x + across * scale);
  const em = EM * scale;
  const ink = { left: Math.min(...starts), top: y - em, right: Math.max(...starts) + em, bottom: y + 0.3 * em };
  return { matrix, color, glyphs, clip, bounds: common(ink, clip) };
}

/** `rest` is the picture without those runs. @param {string} svg @returns {{rest: string, runs: Run[]}} */
export function liftText(svg) {
  const split = svg.indexOf("</defs>") + "</defs>".length;
  const [head, body] = [svg.slice(0, split), svg.slice(split)];
  const outlines = new Map(Array.from(head.matchAll(OUTLINE), ([, id, data]) => [id, new Path2D(data)]));
  const stack = [{ clip: EVERYWHERE, isPlain: true }];
  /** By where each starts in the body. @type {Map<number, Run>} */
  const lifted = new Map();
  for (const tag of body.matchAll(TAG)) {
    const [, , , uses, name, attributes] = tag;
    const { clip, isPlain } = stack[stack.length - 1];
    if (uses) {
      if (isPlain) lifted.set(tag.index, runOf(tag, outlines, clip));
    } else if (name.startsWith("/")) {
      stack.pop();
    } else if (name === "svg") {
      stack.push({ clip: isPlain ? common(clip, boundsOf(attributes)) : clip, isPlain });
    } else if (name === "g") {
      stack.push({ clip, isPlain: isPlain && !attributes });
    } else if (lifted.size) {
      const cover = coverOf(attributes, isPlain);
      const hidden = cover && common(cover, clip);
      if (hidden) for (const [start, run] of lifted) if (overlap(run.bounds, hidden)) lifted.delete(start);
    }
  }
  const kept = body
    .replace(TAG, (tag, ...rest) => (lifted.has(rest.at(-2)) ? "" : tag))
    .replace(/<svg [^>]*><\/svg>/g, "");
  const used = new Set(Array.from(kept.matchAll(USE), ([, id]) => id));
  return {
    rest: head.replace(OUTLINE, (outline, id) => (used.has(id) ? outline : "")) + kept,
    runs: [...lifted.values()],
  };
}

/** @param {CanvasRenderingContext2D} context already scaled to points @param {Run} run */
export function paintRun(context, { matrix: [a, , , d, x, y], color, glyphs, clip }) {
  context.save();
  if (clip !== EVERYWHERE) {
    context.beginPath();
    context.rect(clip.left, clip.top, clip.right - clip.left, clip.bottom - clip.top);
    context.clip();
  }
  context.fillStyle = color;
  context.transform(a, 0, 0, d, x, y);
  let [atX, atY] = [0, 0];
  for (const [outline, across, up] of glyphs) {
    context.translate(across - atX, up - atY);
    context.fill(outline);
    [atX, atY] = [across, up];
  }
  context.restore();
}
