// Passing messages, at the foot of the window.

import { useRerender } from "./hooks.js";
import { t } from "./i18n.js";
import { Icon } from "./icons.js";
import { html } from "./preact.js";
import { errorText } from "./wording.js";

const SHOWN_MILLISECONDS = 8000;

/** @type {Set<string>} */
const shown = new Set();
let refresh = () => {};

/** @param {string} text */
export function toast(text) {
  shown.add(text);
  refresh();
  setTimeout(() => dismiss(text), SHOWN_MILLISECONDS);
}

/** @param {string} text */
function dismiss(text) {
  shown.delete(text);
  refresh();
}

/** Says why, if the work fails. @template T @param {Promise<T>} work @returns {Promise<T | null>} */
export const reported = (work) =>
  work.catch((error) => {
    toast(errorText(error));
    return null;
  });

export function Toasts() {
  refresh = useRerender();
  return html`<div class="toasts" role="status">
    ${[...shown].map(
      (text) => html`<p class="toast" key=${text}>
        <span>${text}</span>
        <button type="button" aria-label=${t("Dismiss")} onClick=${() => dismiss(text)}><${Icon} name="close" /></button>
      </p>`,
    )}
  </div>`;
}
