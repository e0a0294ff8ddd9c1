// The list of changes. A click, or j and k, goes to each one's place.

import { useElement, useWindowEvent } from "../lib/hooks.js";
import { t } from "../lib/i18n.js";
import { chord, clamp, isTyping } from "../lib/input.js";
import { html, useLayoutEffect, useState } from "../lib/preact.js";
import { Button, Empty } from "../lib/widgets.js";
import { changeText, locationText, valueText } from "../lib/wording.js";
import { markKind, Words } from "./marks.js";

const PAGE = 100;
/** For one cell, before and after say it all. */
const CELL_KINDS = ["value", "formula"];

/** `leftOut` also holds what depends on the changes that were `unticked`. */
/** @typedef {{unticked: string[], leftOut: string[], toggle: (id: string) => void}} Ticks */

/**
 * @param {{diff: Diff, focus: Focus | null, onJump: (change: Change) => void, ticks?: Ticks,
 *   onMore?: () => void}} props
 */
export function ChangeList({ diff, focus, onJump, ticks, onMore }) {
  const list = useElement();
  const [asked, setAsked] = useState({ changes: PAGE, recalculated: PAGE });
  const all = [...diff.changes, ...diff.recalculated];
  const index = all.findIndex((change) => change.id === focus?.id);

  useWindowEvent("keydown", (event) => {
    const step = { j: 1, k: -1 }[chord(event)];
    if (step && all.length && !isTyping(event)) onJump(all[clamp(index + step, 0, all.length - 1)]);
  });
  useLayoutEffect(() => {
    const entry = /** @type {HTMLElement | null | undefined} */ (list.current?.querySelector("[aria-current=true]"));
    entry?.scrollIntoView({ block: "nearest" });
    if (list.current?.contains(document.activeElement)) entry?.focus();
  }, [focus]);

  /** @param {"changes" | "recalculated"} part @param {number} total @param {number} reached */
  function rows(part, total, reached) {
    const count = Math.max(asked[part], reached + 1);
    const more = () => {
      setAsked({ ...asked, [part]: count + 3 * PAGE });
      if (count + 3 * PAGE > diff[part].length && total > diff[part].length) onMore?.();
    };
    const hidden = total - Math.min(count, diff[part].length);
    return html`
      <ul class="entries">
        ${diff[part].slice(0, count).map(
          (change) => html`<${Row} key=${change.id} change=${change} isResult=${part === "recalculated"}
            isCurrent=${change.id === focus?.id} ticks=${part === "changes" ? ticks : undefined} onJump=${onJump} />`,
        )}
      </ul>
      ${
        hidden > 0 &&
        (onMore || count < diff[part].length
          ? html`<${Button} look="quiet wide" onClick=${more}>${t("Show more ({n} left)", { n: hidden })}<//>`
          : html`<p class="note">${t("and {n} more", { n: hidden })}</p>`)
      }`;
  }

  if (!all.length) return html`<${Empty} icon="check" title=${t("No changes")} />`;
  return html`<div ref=${list}>
    ${rows("changes", diff.total, index < diff.changes.length ? index : 0)}
    ${
      diff.recalculated_count > 0 &&
      html`<h2>${t("{n} result recalculated|{n} results recalculated", { n: diff.recalculated_count })}</h2>
        <p class="note">${t("Nobody typed these. Their formulas follow from the edits.")}</p>
        ${rows("recalculated", diff.recalculated_count, index - diff.changes.length)}`
    }
    <p class="note keys"><kbd>j</kbd> ${t("next change")} <kbd>k</kbd> ${t("previous change")}</p>
  </div>`;
}

/** @param {{change: Change, isResult: boolean, isCurrent: boolean, ticks?: Ticks, onJump: (change: Change) => void}} props */
function Row({ change, isResult, isCurrent, ticks, onJump }) {
  const where = locationText(change.location);
  const isUnticked = Boolean(ticks?.unticked.includes(change.id));
  const isDependent = !isUnticked && Boolean(ticks?.leftOut.includes(change.id));
  const isOneCell =
    isResult || (Boolean(change.place?.range) && (change.count ?? 1) === 1 && CELL_KINDS.includes(change.kind));
  const summary = isOneCell ? "" : changeText(change);
  const isToldInFull =
    !change.words && [change.before, change.after].every((value) => value === null || summary.includes(`“${value}”`));
  return html`<li class="change ${isUnticked || isDependent ? "left-out" : ""} ${isResult ? "result" : ""} ${isOneCell ? "one-cell" : ""}">
    <button type="button" class="entry" aria-current=${isCurrent} onClick=${() => onJump(change)}>
      <span class="heading"><i class="swatch ${isResult ? "recalculated" : markKind(change)}" /><strong>${where}</strong>
        ${change.label && html`<span class="label">${change.label}</span>`}</span>
      ${summary && html`<span class="muted">${summary}</span>`}
      ${!isToldInFull && detailOf(change)}
      ${isDependent && html`<span class="muted">${t("Left out, because it depends on a change that you left out.")}</span>`}
    </button>
    ${
      ticks &&
      html`<label title=${t("Untick to leave this change out of the merge")}>
        <input type="checkbox" aria-label=${t("Include {place}", { place: where })} checked=${!isUnticked && !isDependent}
          disabled=${isDependent} onChange=${() => ticks.toggle(change.id)} />
      </label>`
    }
  </li>`;
}

/** @param {Change} change */
function detailOf({ words, before, after, shown, kind, count = 1 }) {
  if (words) return html`<${Words} words=${words} />`;
  // A format may round away the very difference, and it shows no formula.
  const [old, next] = shown && shown[0] !== shown[1] && kind !== "formula" ? shown : [before, after];
  const text = (/** @type {unknown} */ value) =>
    valueText(value) + (Array.isArray(value) && count > value.length ? ", …" : "");
  return html`<span class="words values">
    ${before !== null && html`<del>${text(old)}</del>`}
    ${before !== null && after !== null && html`<span class="muted" aria-hidden="true"> → </span>`}
    ${after !== null && html`<ins>${text(next)}</ins>`}
  </span>`;
}
