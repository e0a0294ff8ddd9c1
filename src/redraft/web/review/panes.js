// One version of a Unit, or two side by side.

import { html } from "../lib/preact.js";

/** @param {Pane} pane @param {Focus | null} focus */
export const placeIn = (pane, focus) => (pane.isBefore ? focus?.basePlace : focus?.place);

/** The last pane keeps its elements, and so its scroll and focus, when the first comes or goes.
 * @template {Pane} P @param {{panes: P[], content: (pane: P, index: number) => Children}} props */
export function Panes({ panes, content }) {
  const pane = (/** @type {number} */ index) => html`<div class="pane">
    ${panes.length > 1 && html`<p class="caption">${panes[index].caption}</p>`}
    ${content(panes[index], index)}
  </div>`;
  return html`<div class="panes">${panes.length > 1 ? pane(0) : null}${pane(panes.length - 1)}</div>`;
}
