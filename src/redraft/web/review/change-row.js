// One line of the list of changes.

import { t } from "../lib/i18n.js";
import { html } from "../lib/preact.js";
import { changeText, locationText, valueText } from "../lib/wording.js";
import { isChinese } from "../public/language.js";
import { markKind } from "./marks.js";

/** For one cell, before and after say it all. */
const CELL_KINDS = ["value", "formula", "recalculated"];
const CONTEXT_LETTERS = 40;
const MOST_DECIMALS = 16;

/** `leftOut` also holds what depends on the changes that were `unticked`. */
/** @typedef {{unticked: string[], leftOut: string[], toggle: (id: string) => void}} Ticks */

/** A change's sheet or slide, which heads its neighbours too, and its place there. @param {Change} change */
export function splitLocation({ location, place, base_place }) {
  const { sheet, range = "" } = place ?? base_place ?? {};
  if (sheet) return { group: sheet, spot: rangeText(range) };
  const [, slide, rest = ""] = location.match(/^(slide \d+)(?:, (.*))?$/s) ?? [];
  return slide
    ? { group: locationText(slide), spot: locationText(rest.replace(/^shape (?=“)/, "")) }
    : { group: "", spot: locationText(location) };
}

/** @param {string} range */
function rangeText(range) {
  const [first, last] = range.split(":");
  const span = `${first}–${last}`;
  if (/^\d+$/.test(first)) return first === last ? t("Row {n}", { n: first }) : t("Rows {span}", { span });
  if (/^[A-Z]+$/.test(first))
    return first === last ? t("Column {name}", { name: first }) : t("Columns {span}", { span });
  return range;
}

/** @param {{change: Change, isCurrent: boolean, ticks?: Ticks, onJump: (change: Change) => void}} props */
export function ChangeRow({ change, isCurrent, ticks, onJump }) {
  const { id, kind, label, words, before, after } = change;
  const { group, spot } = splitLocation(change);
  const isResult = kind === "recalculated";
  const isUnticked = Boolean(ticks?.unticked.includes(id));
  const isDependent = !isUnticked && Boolean(ticks?.leftOut.includes(id));
  const summary = isOneCell(change) || (words && kind === "text") ? "" : changeText(change);
  // An English summary is a whole sentence, which holds all values but those of a block of cells.
  const showsValues = (before ?? after) !== null && (isChinese || !summary || Array.isArray(before ?? after));
  const classes = Object.entries({
    "left-out": isUnticked || isDependent,
    result: isResult,
    "one-cell": isOneCell(change),
  });
  return html`<li class="change ${classes.flatMap(([name, isOn]) => (isOn ? name : [])).join(" ")}">
    <button type="button" class="entry" aria-current=${isCurrent} onClick=${() => onJump(change)}>
      <span class="heading">
        <i class="swatch ${isResult ? kind : markKind(change)}" />
        <span class="unseen">${group} </span><strong>${spot || summary}</strong>
        ${label && html`<span class="label" title=${label}>${label}</span>`}
      </span>
      ${spot && summary && html`<span class="muted">${summary}</span>`}
      ${words ? html`<${Words} words=${words} />` : showsValues && html`<${Values} change=${change} />`}
      ${isDependent && html`<span class="muted">${t("Left out, because it depends on a change that you left out.")}</span>`}
    </button>
    ${
      ticks &&
      html`<label title=${t("Untick to leave this change out of the merge")}>
        <input type="checkbox" aria-label=${t("Include {place}", { place: locationText(change.location) })}
          checked=${!isUnticked && !isDependent} disabled=${isDependent} onChange=${() => ticks.toggle(id)} />
      </label>`
    }
  </li>`;
}

/** @param {Change} change */
export const isOneCell = ({ count = 1, place, kind }) =>
  count === 1 && Boolean(place?.range) && CELL_KINDS.includes(kind);

/** Before and after. A format may round away the very difference, and it shows no formula. @param {Change} change */
export function valuesOf({ before, after, shown, kind }) {
  if (shown && shown[0] !== shown[1] && kind !== "formula") return shown;
  if (kind !== "recalculated" || typeof before !== "number" || typeof after !== "number") return [before, after];
  // Results have many digits, and those up to the first that differs are enough.
  let decimals = 2;
  while (decimals < MOST_DECIMALS && before.toFixed(decimals) === after.toFixed(decimals)) decimals++;
  return [before, after].map((value) => Number(value.toFixed(decimals + 1)) || value);
}

/** @param {{change: Change}} props */
function Values({ change }) {
  const { before, after, count = 1 } = change;
  const [old, next] = valuesOf(change);
  const text = (/** @type {unknown} */ value) =>
    valueText(value) + (Array.isArray(value) && count > value.length ? ", …" : "");
  return html`<span class="words values">
    ${before !== null && html`<del>${text(old)}</del>`}
    ${before !== null && after !== null && html`<span class="muted" aria-hidden="true"> → </span>`}
    ${after !== null && html`<ins>${text(next)}</ins>`}
  </span>`;
}

/** Deleted and inserted words, with a little of what lies around them. @param {{words: Words}} props */
function Words({ words }) {
  return html`<span class="words">${words.map(([kind, text], index) => {
    if (kind !== "same") return kind === "deleted" ? html`<del>${text}</del>` : html`<ins>${text}</ins>`;
    const letters = [...text];
    if (letters.length < 2.5 * CONTEXT_LETTERS) return text;
    const start = letters.slice(0, CONTEXT_LETTERS).join("").replace(/ \S*$/, "");
    const end = letters.slice(-CONTEXT_LETTERS).join("").replace(/^\S* /, "");
    return `${index > 0 ? start : ""} … ${index < words.length - 1 ? end : ""}`;
  })}</span>`;
}
