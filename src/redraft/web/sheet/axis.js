// Where each row or column lies, in pixels, and how the lines of two versions of a sheet correspond.

import { PIXELS_PER_POINT } from "../lib/views.js";

const MOST_UNEVEN_LINES = 100;

/** The greatest of `first` to `last` that passes a test which only ever turns false; else `first`.
 * @param {number} first @param {number} last @param {(value: number) => boolean} passes */
function lastPassing(first, last, passes) {
  let [low, high] = [first, last];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (passes(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Lines `first` to `last` of a tile, of which `size` pixels, from `inset` on, are drawn at `start`. */
/** @typedef {{first: number, last: number, start: number, size: number, inset: number}} Slice */

export class Axis {
  /** @type {{first: number, last: number, size: number, start: number}[]} */
  #runs = [];
  /** Blank space before a line; `total` includes all that comes earlier. */
  #gaps = [{ line: 0, total: 0 }];

  /** @param {Runs} sizes (count, points) @param {number} tileSize pixels before the zoom @param {number} zoom */
  constructor(sizes, tileSize, zoom) {
    let [first, start] = [1, 0];
    for (const [count, points] of sizes) {
      const size = Math.round(points * PIXELS_PER_POINT) * zoom;
      this.#runs.push({ first, last: first + count - 1, size, start });
      first += count;
      start += count * size;
    }
    this.count = first - 1;
    this.tileSize = tileSize * zoom;
  }

  /** @param {number} line */
  run = (line) => this.#runs[lastPassing(0, this.#runs.length - 1, (index) => this.#runs[index].first <= line)];
  /** @param {number} line */
  size = (line) => this.run(line).size;
  /** @param {number} line */
  start = (line) => this.#plainStart(line) + this.#gaps[this.#gapIndex(line)].total;
  /** @param {number} line */
  end = (line) => (line ? this.start(line) + this.size(line) : 0);
  /** @param {number} pixel */
  at = (pixel) => lastPassing(1, this.count, (line) => this.start(line) <= pixel);

  /** @param {number} line */
  #gapIndex = (line) => lastPassing(0, this.#gaps.length - 1, (index) => this.#gaps[index].line <= line);

  /** @param {number} line */
  #plainStart(line) {
    const { first, size, start } = this.run(line);
    return start + (line - first) * size;
  }

  /** Gaps must be added in order. @param {number} line @param {number} pixels */
  addGap(line, pixels) {
    this.#gaps.push({ line, total: this.#gaps[this.#gaps.length - 1].total + pixels });
  }

  /** The next line in a direction that is not hidden, or the same one at the edge. @param {number} line @param {number} by */
  step(line, by) {
    for (let next = line + by; next >= 1 && next <= this.count;) {
      const run = this.run(next);
      if (run.size) return next;
      next = by > 0 ? run.last + 1 : run.first - 1;
    }
    return line;
  }

  /** @param {number} first @param {number} last */
  visible(first, last) {
    const lines = [];
    for (let line = first - 1, next = this.step(line, 1); next > line && next <= last; next = this.step(line, 1)) {
      line = next;
      lines.push(line);
    }
    return lines;
  }

  /** The lines of the tile that holds this one. Tiles go by pixels, so hidden lines cost nothing. @param {number} line */
  tile(line) {
    const tileOf = (/** @type {number} */ each) => Math.floor(this.#plainStart(each) / this.tileSize);
    const tile = tileOf(line);
    const first = lastPassing(0, line, (each) => tileOf(each) < tile) + 1;
    return { first, last: lastPassing(line, this.count, (each) => tileOf(each) === tile) };
  }

  /** The tiles that cover some lines, cut where a gap parts them. @param {number} first @param {number} last */
  slices(first, last) {
    /** @type {Slice[]} */
    const slices = [];
    for (let line = first; line <= last;) {
      const tile = this.tile(line);
      const gap = this.#gapIndex(line);
      const from = Math.max(tile.first, this.#gaps[gap].line);
      const to = Math.min(tile.last, (this.#gaps[gap + 1]?.line ?? Infinity) - 1);
      const [start, inset] = [this.start(from), this.#plainStart(from) - this.#plainStart(tile.first)];
      if (this.end(to) > start) slices.push({ ...tile, start, size: this.end(to) - start, inset });
      line = to + 1;
    }
    return slices;
  }
}

/** @param {Runs} ids (first id, count) */
function placed(ids) {
  let line = 1;
  return ids.map(([id, count]) => {
    line += count;
    return { id, end: id + count, shift: line - count - id };
  });
}

/** The stretches of lines that two versions share, in order: ids never change theirs. @param {Runs} a @param {Runs} b */
function shared(a, b) {
  const others = placed(b);
  return placed(a).flatMap((one) =>
    others.flatMap((other) => {
      const [id, end] = [Math.max(one.id, other.id), Math.min(one.end, other.end)];
      return id < end ? [{ inA: id + one.shift, inB: id + other.shift, count: end - id }] : [];
    }),
  );
}

/** Where a line is in another version; if it is gone, where its successor is.
 * @param {number} line @param {Runs} from @param {Runs} to */
export function follow(line, from, to) {
  const stretch = from === to ? undefined : shared(from, to).find(({ inA, count }) => line < inA + count);
  return stretch ? stretch.inB + Math.max(0, line - stretch.inA) : line;
}

/** Adds gaps to both axes, so that a line which they share lies level in them.
 * @param {Axis} a @param {Runs} aIds @param {Axis} b @param {Runs} bIds */
export function align(a, aIds, b, bIds) {
  for (const { inA, inB, count } of shared(aIds, bIds)) {
    for (let done = 0; done < count && inA + done <= a.count && inB + done <= b.count;) {
      const [lineA, lineB] = [inA + done, inB + done];
      const lead = a.start(lineA) - b.start(lineB);
      if (lead > 0) b.addGap(lineB, lead);
      if (lead < 0) a.addGap(lineA, -lead);
      const alike = Math.min(a.run(lineA).last - lineA, b.run(lineB).last - lineB) + 1;
      done += a.size(lineA) === b.size(lineB) || alike > MOST_UNEVEN_LINES ? alike : 1;
    }
  }
}
