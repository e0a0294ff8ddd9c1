// How large content is shown: to suit the room, until the reader chooses.

import { t } from "./i18n.js";
import { html, useState } from "./preact.js";
import { Button } from "./widgets.js";

/** In eighths, so that the grid's sums of pixels stay exact. */
export const ZOOMS = [0.5, 0.625, 0.75, 0.875, 1, 1.25, 1.5, 2];

/** @param {number} suitable @returns {[number, Children]} the zoom, and its control */
export function useZoom(suitable) {
  const [chosen, setChosen] = useState(/** @type {number | null} */ (null));
  const zoom = chosen ?? suitable;
  /** @param {string} icon @param {string} label @param {number | undefined} next */
  const step = (icon, label, next) =>
    html`<${Button} look="quiet" keepsFocus icon=${icon} label=${label} onClick=${() => setChosen(next ?? zoom)} />`;
  const [smaller, larger] = [ZOOMS.findLast((each) => each < zoom), ZOOMS.find((each) => each > zoom)];
  const control = html`<div class="zoom">
    ${step("minus", t("Zoom out"), smaller)}
    <button type="button" title=${t("Reset the zoom")} onClick=${() => setChosen(null)}>${Math.round(zoom * 100)}%</button>
    ${step("plus", t("Zoom in"), larger)}
  </div>`;
  return [zoom, control];
}
