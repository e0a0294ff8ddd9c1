// The list of changes. A click goes to each one's place.

import { useElement } from "../lib/hooks.js";
import { t } from "../lib/i18n.js";
import { html, useLayoutEffect, useState } from "../lib/preact.js";
import { Button, Empty } from "../lib/widgets.js";
import { ChangeRow, splitLocation } from "./change-row.js";

const PAGE = 100;

/** @param {Change | undefined} change */
const groupOf = (change) => (change ? splitLocation(change).group : "");

/** With the changes of each sheet or slide together. @param {Diff | undefined} diff @returns {Diff | undefined} */
export const grouped = (diff) => diff && { ...diff, changes: [...Map.groupBy(diff.changes, groupOf).values()].flat() };

/**
 * @param {{diff: Diff, focus: Focus | null, onJump: (change: Change) => void, ticks?: import("./change-row.js").Ticks,
 *   onMore?: () => void}} props
 */
export function ChangeList({ diff, focus, onJump, ticks, onMore }) {
  const list = useElement();
  const [asked, setAsked] = useState({ changes: PAGE, recalculated: PAGE });
  const all = [...diff.changes, ...diff.recalculated];
  const index = all.findIndex((change) => change.id === focus?.id);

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
          (change, at, listed) => html`
            ${groupOf(change) !== groupOf(listed[at - 1]) && html`<li class="group" aria-hidden="true">${groupOf(change)}</li>`}
            <${ChangeRow} change=${change} isCurrent=${change.id === focus?.id} ticks=${part === "changes" ? ticks : undefined}
              onJump=${onJump} />`,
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
