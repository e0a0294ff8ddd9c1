// Text that is being edited, as a list of letters, and the Facade calls that make the same change.

/**
 * One code point, as Python counts them; with `text` of BREAK, the end of a paragraph.
 * `chosen` holds the formats that the person set, as against those that the letter came with.
 * @typedef {{text: string, bold?: boolean, italic?: boolean, chosen?: Formats}} Letter
 * @typedef {{bold?: boolean, italic?: boolean}} Formats
 */

export const BREAK = "\u2029";

/** @param {Box} box @returns {Letter[]} */
export const lettersOf = (box) =>
  (box.runs ?? [{ text: box.text ?? "" }]).flatMap((run) => [...run.text].map((text) => ({ ...run, text })));

/** @param {Letter[]} letters */
export const textOfLetters = (letters, lineBreak = "") =>
  letters.map(({ text }) => (text === BREAK ? lineBreak : text)).join("");

/** Neighbours for which `key` is the same. @param {Letter[]} letters @param {(letter: Letter) => string} key */
export function runsOf(letters, key) {
  /** @type {{start: number, end: number, first: Letter}[]} */
  const runs = [];
  letters.forEach((letter, index) => {
    const last = runs.at(-1);
    if (last && key(last.first) === key(letter)) last.end++;
    else runs.push({ start: index, end: index + 1, first: letter });
  });
  return runs;
}

/** @param {Letter[]} letters */
export function paragraphsOf(letters) {
  /** @type {Letter[][]} */
  const paragraphs = [[]];
  for (const letter of letters) {
    if (letter.text === BREAK) paragraphs.push([]);
    else paragraphs[paragraphs.length - 1].push(letter);
  }
  return paragraphs;
}

/** The calls that turn neighbouring paragraphs into `letters`. @param {Box[]} boxes @param {Letter[]} letters @returns {Step[][]} */
export function paragraphCalls(boxes, letters) {
  const plain = letters.filter((letter) => letter.text !== BREAK);
  const text = textOfLetters(plain);
  const lengths = paragraphsOf(letters).map((paragraph) => paragraph.length);
  const ends = lengths.slice(0, -1).map((_, index) => lengths.slice(0, index + 1).reduce((a, b) => a + b));
  const formatted = runsOf(plain, (letter) => JSON.stringify(letter.chosen ?? {})).filter((run) => run.first.chosen);
  /** @type {Step[]} */
  const steps = [
    ...boxes.slice(1).map(() => ({ method: "join_next" })),
    ...(text === boxes.map((box) => box.text).join("") ? [] : [{ method: "set_text", args: [text] }]),
    ...formatted.map(({ start, end, first }) => ({ method: "set_format", kwargs: { start, end, ...first.chosen } })),
    // From the end, so that the first paragraph keeps its place and the earlier offsets stay true.
    ...ends.toReversed().map((offset) => ({ method: "split", args: [offset] })),
  ];
  return steps.map((step) => [...(boxes[0].path ?? []), step]);
}
