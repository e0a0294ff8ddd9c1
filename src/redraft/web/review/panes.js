// One version of a Unit, or two side by side.

import { html } from "../lib/preact.js";
import { Legend } from "./marks.js";

/** @param {Pane} pane @param {Focus | null} focus */
export const placeIn = (pane, focus) => (pane.isBefore ? focus?.basePlace : focus?.place);

/** The last pane keeps its elements, and so its scroll and focus, when the first comes or goes.
 * @template {Pane} P @param {{panes: P[], content: (pane: P, index: number) => Children}} props */
export function Panes({ panes, content }) {
  const pane = (/** @type {number} */ index) => html`<div class="pane">
    ${(panes.length > 1 || panes[index].hint) && html`<${Caption} ...${panes[index]} />`}
    ${content(panes[index], index)}
  </div>`;
  return html`<div class="panes">${panes.length > 1 ? pane(0) : null}${pane(panes.length - 1)}</div>`;
}

/** @param {Pane} props */
const Caption = ({ caption, hint, marks }) =>
  html`<div class="caption"><strong>${caption}</strong><span class="muted">${hint}</span><${Legend} marks=${marks} /></div>`;
