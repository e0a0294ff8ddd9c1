// Small controls that every screen shares.

import { useElement } from "./hooks.js";
import { ago, exactTime, formatNumber, t } from "./i18n.js";
import { Icon } from "./icons.js";
import { ARROWS } from "./input.js";
import { html, useLayoutEffect, useState } from "./preact.js";
import { toast } from "./toasts.js";
import { errorText, STATES } from "./wording.js";

/**
 * With a `refusal` it stays within reach, and says why it does nothing. It is busy until `onClick` has finished.
 * With a `label` and no children it is only its icon.
 * @param {{look?: string, icon?: string, label?: string, refusal?: string, isPressed?: boolean, isExpanded?: boolean,
 *   keepsFocus?: boolean, onClick: () => unknown, children?: Children}} props
 */
export function Button({ look = "", icon, label, refusal, isPressed, isExpanded, keepsFocus, onClick, children }) {
  const [isBusy, setBusy] = useState(false);
  async function click() {
    if (refusal) return toast(refusal);
    if (isBusy) return;
    const work = onClick();
    if (!(work instanceof Promise)) return;
    setBusy(true);
    await work.finally(() => setBusy(false));
  }
  return html`<button type="button" class="button ${look} ${children ? "" : "square"}" title=${refusal || label || ""}
    aria-label=${label} aria-disabled=${Boolean(refusal)} aria-busy=${isBusy} aria-pressed=${isPressed}
    aria-expanded=${isExpanded} onClick=${click} onMouseDown=${(/** @type {Event} */ event) => keepsFocus && event.preventDefault()}>
    ${icon && html`<${Icon} name=${icon} />`}${children}
  </button>`;
}

/** @typedef {{id: string | number, label: Children, title?: string, count?: number, tone?: string}} Tab */

/** @param {{look: string, label: string, tabs: Tab[], chosen: Tab["id"], onChoose: (id: any) => void}} props */
export function Tabs({ look, label, tabs, chosen, onChoose }) {
  const list = useElement();
  const index = tabs.findIndex((tab) => tab.id === chosen);
  useLayoutEffect(() => list.current.children[index]?.scrollIntoView({ block: "nearest", inline: "nearest" }), [index]);

  /** @param {KeyboardEvent} event */
  function move(event) {
    const [across] = ARROWS[event.key] ?? [];
    if (!across) return;
    const next = (index + across + tabs.length) % tabs.length;
    onChoose(tabs[next].id);
    /** @type {HTMLElement} */ (list.current.children[next]).focus();
  }

  return html`<div class="tabs ${look}" role="tablist" aria-label=${label} ref=${list} onKeyDown=${move}>
    ${tabs.map(
      (tab) => html`<button type="button" role="tab" key=${tab.id} title=${tab.title ?? ""}
        aria-selected=${tab.id === chosen} tabindex=${tab.id === chosen ? 0 : -1} onClick=${() => onChoose(tab.id)}>
        ${tab.label}${tab.count ? html` <span class="count ${tab.tone ?? ""}">${formatNumber(tab.count)}</span>` : null}
      </button>`,
    )}
  </div>`;
}

/**
 * Asks before an action. It closes when `onConfirm` succeeds, and otherwise shows why it failed.
 * @param {{title: string, action: string, look?: string, refusal?: string, onConfirm: () => Promise<unknown>,
 *   onClose: () => void, children: Children}} props
 */
export function Dialog({ title, action, look = "primary", refusal, onConfirm, onClose, children }) {
  const dialog = /** @type {{current: HTMLDialogElement}} */ (useElement());
  const [failure, setFailure] = useState("");
  useLayoutEffect(() => dialog.current.showModal(), []);
  const close = () => dialog.current?.close();
  const confirm = () => onConfirm().then(close, (error) => setFailure(errorText(error)));
  return html`<dialog ref=${dialog} aria-labelledby="dialog-title" onclose=${onClose}>
    <h2 id="dialog-title">${title}</h2>
    ${children}
    ${failure && html`<p class="banner danger" role="alert">${failure}</p>`}
    <footer>
      <${Button} onClick=${close}>${t("Cancel")}<//>
      <${Button} look=${look} refusal=${refusal} onClick=${confirm}>${action}<//>
    </footer>
  </dialog>`;
}

/** @param {{state: State}} props */
export const StateBadge = ({ state }) => html`<span class="badge ${state}">${STATES[state]}</span>`;

/** @param {{time: number}} props */
export const Time = ({ time }) => html`<time title=${exactTime(time)}>${ago(time)}</time>`;

/** The same name always gets the same colour. @param {string} name */
export const colorClass = (name) => `color-${[...name].reduce((sum, each) => sum + each.charCodeAt(0), 0) % 5}`;

/** @param {{name: string, isAgent?: boolean}} props */
export const Avatar = ({ name, isAgent }) =>
  html`<span class="avatar ${colorClass(name)}" aria-hidden="true">
    ${isAgent ? html`<${Icon} name="agent" />` : [...name.toUpperCase()][0]}
  </span>`;

/** @param {{icon: string, title: string, children?: Children}} props */
export const Empty = ({ icon, title, children }) =>
  html`<div class="empty"><${Icon} name=${icon} /><strong>${title}</strong>${children && html`<p>${children}</p>`}</div>`;

/** Stands in for something that is loading, or that failed to. @param {{error?: unknown}} props */
export const Pending = ({ error }) =>
  error
    ? html`<div class="empty" role="alert"><${Icon} name="warning" /><p>${errorText(error)}</p></div>`
    : html`<div class="empty"><span class="spinner" role="img" aria-label=${t("Loading")} /></div>`;
