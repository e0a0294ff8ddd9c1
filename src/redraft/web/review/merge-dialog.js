// The last look before a merge. It merges the one preview that it lists, whatever arrives while it is open.

import { call, newKey } from "../lib/api.js";
import { t } from "../lib/i18n.js";
import { Icon } from "../lib/icons.js";
import { html, useRef, useState } from "../lib/preact.js";
import { Dialog, Pending } from "../lib/widgets.js";
import { noticeText } from "../lib/wording.js";

/** @param {Change[]} changes */
const sizeOf = (changes) => changes.reduce((sum, change) => sum + (change.count ?? 1), 0);

/**
 * @param {{worktree: Worktree, preview: {value?: Preview, error?: unknown, isFresh: boolean},
 *   onDecided: (reply: any) => void, onClose: () => void}} props
 */
export function MergeDialog({ worktree, preview, onDecided, onClose }) {
  const held = useRef(/** @type {{key: string, preview?: Preview}} */ ({ key: newKey() })).current;
  if (preview.isFresh) held.preview ??= preview.value;
  const [unticked, setUnticked] = useState(/** @type {string[]} */ ([]));
  const all = held.preview?.units ?? [];
  const chosen = all.filter((unit) => !unit.conflicts.length && !unticked.includes(unit.id));
  const warnings = chosen.flatMap((unit) => unit.warnings);
  const isEmpty = !worktree.units.some((unit) => !unit.result);

  const fields = { preview: held.preview?.preview, units: chosen.map((unit) => unit.id), key: held.key };
  const merge = () => call(`worktrees/${worktree.id}/merge`, fields).then(onDecided);
  const toggle = (/** @type {string} */ id) =>
    setUnticked(unticked.includes(id) ? unticked.filter((each) => each !== id) : [...unticked, id]);

  return html`<${Dialog} title=${t("Merge into trunk?")} action=${warnings.length ? t("Merge anyway") : t("Merge")}
    refusal=${chosen.length || isEmpty ? "" : t("Choose a file to merge.")} onConfirm=${merge} onClose=${onClose}>
    <p>${t("These changes become the shared version that everyone sees. You can revert them later.")}</p>
    ${!held.preview && !isEmpty && html`<${Pending} error=${preview.error} />`}
    <ul class="merge-list">
      ${all.map(
        (unit) => html`<li><label>
          ${
            all.length > 1 &&
            html`<input type="checkbox" checked=${chosen.includes(unit)} disabled=${unit.conflicts.length > 0}
              onChange=${() => toggle(unit.id)} />`
          }
          <${Icon} name=${unit.type} /><strong>${unit.name}</strong><span class="muted">${describe(unit)}</span>
        </label></li>`,
      )}
    </ul>
    ${chosen.length < all.length && html`<p class="muted">${t("The other files stay here, waiting for review.")}</p>`}
    ${warnings.map((warning) => html`<p class="banner warning"><${Icon} name="warning" />${noticeText(warning)}</p>`)}
  <//>`;
}

/** @param {UnitPreview} unit */
function describe({ intent, conflicts, changes, skipped }) {
  if (conflicts.length) return t("{n} conflict|{n} conflicts", { n: conflicts.length });
  if (intent !== "edit") return intent === "create" ? t("New file") : t("Taken off trunk");
  const size = t("{n} change|{n} changes", { n: sizeOf(changes) });
  return skipped.length ? `${size} · ${t("{n} left out", { n: sizeOf(skipped) })}` : size;
}
