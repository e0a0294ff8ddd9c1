// Picking out the words that one side of a conflict changed.

import { html } from "../lib/preact.js";

const MOST_PAIRS = 1_000_000;
const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

/** @param {string} text */
const wordsOf = (text) => Array.from(segmenter.segment(text), ({ segment }) => segment);

/** `text`, with all that is outside its longest common subsequence with `base` marked. @param {string} base @param {string} text */
export function withDifferences(base, text) {
  const [old, words] = [wordsOf(base), wordsOf(text)];
  if (old.length * words.length > MOST_PAIRS) return text;
  // common[i][j] is how many words the two have in common from those positions on.
  const common = Array.from({ length: old.length + 1 }, () => new Uint16Array(words.length + 1));
  for (let i = old.length - 1; i >= 0; i--) {
    for (let j = words.length - 1; j >= 0; j--) {
      common[i][j] = old[i] === words[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  let i = 0;
  return words.map((word, j) => {
    while (i < old.length && old[i] !== word && common[i + 1][j] > common[i][j + 1]) i++;
    if (old[i] !== word) return html`<mark>${word}</mark>`;
    i++;
    return word;
  });
}
