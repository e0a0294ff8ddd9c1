// Finding the changed words of a paragraph among the letters that are drawn on its page.

/** How many letters before and after a change must match too. Fewer are tried where a note's mark or a page's end is near. */
const CONTEXTS = [
  [Infinity, Infinity],
  [12, 12],
  [12, 0],
  [0, 12],
  [0, 0],
];

/** A page draws no space at a line's end, and may draw capitals. @param {string} text */
const folded = (text) => text.replace(/[\s\p{C}\ufffc]/gu, "").toLowerCase();

/** The folded text, and a rectangle for each of its code units. @param {Letters[]} pieces */
function drawnText(pieces) {
  let text = "";
  /** @type {Rect[]} */
  const rects = [];
  for (const [piece, top, height, edges] of pieces) {
    [...piece].forEach((letter, index) => {
      const [from, to] = [edges[index], edges[index + 1]];
      text += folded(letter);
      while (rects.length < text.length)
        rects.push({ left: Math.min(from, to), top, width: Math.abs(to - from), height });
    });
  }
  return { text, rects };
}

/** One side's text and its changed stretches. Words that only the other side has leave an empty stretch.
 * @param {Words} words @param {"deleted" | "inserted"} own */
function sideOf(words, own) {
  let text = "";
  /** @type {[number, number][]} */
  const stretches = [];
  words.forEach(([kind, piece], index) => {
    const start = text.length;
    if (kind === "same" || kind === own) text += folded(piece);
    const isReplaced = kind !== own && [words[index - 1]?.[0], words[index + 1]?.[0]].includes(own);
    if (kind !== "same" && !isReplaced) stretches.push([start, text.length]);
  });
  return { text, stretches };
}

/** @param {string} text @param {string} part */
function onlyIndexOf(text, part) {
  const index = text.indexOf(part);
  return part && index === text.lastIndexOf(part) ? index : -1;
}

/** @param {Rect[]} letters */
const lineByLine = (letters) =>
  [...Map.groupBy(letters, ({ top, height }) => Math.round((top + height) / 4)).values()].map(union);

/** @param {Rect[]} rects @returns {Rect} */
export function union(rects) {
  const [left, top] = [Math.min(...rects.map((each) => each.left)), Math.min(...rects.map((each) => each.top))];
  const right = Math.max(...rects.map((each) => each.left + each.width));
  return { left, top, width: right - left, height: Math.max(...rects.map((each) => each.top + each.height)) - top };
}

/**
 * Where one side's changed words lie. A rectangle of no width is where the other side has words. Any that could be in
 * two places is left out.
 * @param {Letters[]} pieces @param {Words} words @param {"deleted" | "inserted"} own @returns {Rect[]}
 */
export function changedRects(pieces, words, own) {
  const [drawn, { text, stretches }] = [drawnText(pieces), sideOf(words, own)];
  return stretches.flatMap(([start, end]) => {
    for (const [before, after] of CONTEXTS) {
      const from = Math.max(0, start - before);
      const part = text.slice(from, end + after);
      const found = onlyIndexOf(text, part) < 0 ? -1 : onlyIndexOf(drawn.text, part);
      if (found < 0) continue;
      const first = found + start - from;
      if (start < end) return lineByLine(drawn.rects.slice(first, first + end - start));
      const beside = drawn.rects[Math.max(found, first - 1)];
      return { ...beside, left: beside.left + (first > found ? beside.width : 0), width: 0 };
    }
    return [];
  });
}
