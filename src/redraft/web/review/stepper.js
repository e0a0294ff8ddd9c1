// Going from change to change, by button or with j and k, whichever panel is open.

import { useWindowEvent } from "../lib/hooks.js";
import { t } from "../lib/i18n.js";
import { chord, clamp, isTyping } from "../lib/input.js";
import { html } from "../lib/preact.js";
import { Button } from "../lib/widgets.js";

/** @param {{diff: Diff, focus: Focus | null, onJump: (change: Change) => void}} props */
export function Stepper({ diff: { changes, recalculated, total }, focus, onJump }) {
  const all = [...changes, ...recalculated];
  const index = all.findIndex((change) => change.id === focus?.id);
  const step = (/** @type {number} */ by) => onJump(all[clamp(index + by, 0, all.length - 1)]);
  useWindowEvent("keydown", (event) => {
    const by = { j: 1, k: -1 }[chord(event)];
    if (by && all.length && !isTyping(event)) step(by);
  });
  if (!all.length) return null;
  const position =
    index < 0
      ? t("Changes")
      : index < changes.length
        ? t("{index} of {total}", { index: index + 1, total })
        : t("Recalculated");
  return html`<div class="stepper">
    <${Button} look="quiet" icon="up" label=${t("Previous change (k)")} onClick=${() => step(-1)} />
    <${Button} look="quiet" icon="down" label=${t("Next change (j)")} onClick=${() => step(1)} />
    <span class="muted" role="status">${position}</span>
  </div>`;
}
