// Where a person types: the active cell, and the formula bar.

import { t } from "../lib/i18n.js";
import { ARROWS, chord, isComposing, textOf } from "../lib/input.js";
import { html, useState } from "../lib/preact.js";
import { valueText } from "../lib/wording.js";
import { isOneCell, valuesOf } from "../review/change-row.js";
import { areaName, cellName, parseArea } from "./address.js";

/**
 * @typedef {{layout: import("./layout.js").Layout, selection: import("./selection.js").Selection,
 *   editing: import("./editing.js").Editing, canEdit: boolean, input: {current: HTMLElement}}} Props
 */

/** @type {Record<string, string | undefined>} */
const STATUSES = {
  circular: t("Circular reference: this formula depends on its own result"),
  unverified: t("Unverified: Excel may give another result"),
  "not-recalculated": t("Not recalculated: this is the value that Excel last saved"),
};

/** Enter, Tab and Escape end what is being typed. Says whether this was one. @param {KeyboardEvent} event @param {Props} props */
function finish(event, { selection, editing, input }) {
  const by = event.shiftKey ? -1 : 1;
  if (!["Enter", "Tab", "Escape"].includes(event.key)) return false;
  if (event.key === "Escape") editing.cancel();
  else editing.commit();
  if (event.key === "Enter") selection.enter(by);
  if (event.key === "Tab") selection.tab(by);
  input.current.focus({ preventScroll: true });
  return true;
}

/** It always has the focus, so that an input method starts composing with the first key. @param {Props} props */
export function CellInput(props) {
  const { layout, selection, editing, canEdit, input } = props;

  /** @param {KeyboardEvent} event */
  function whileTyping(event) {
    const arrow = ARROWS[event.key];
    if (event.key === "Enter" && event.altKey) {
      const field = /** @type {HTMLTextAreaElement} */ (input.current);
      field.setRangeText("\n", field.selectionStart, field.selectionEnd, "end");
      editing.type(field.value);
    } else if (arrow && !editing.draft?.isAmending && !editing.draft?.text.startsWith("=")) {
      editing.commit();
      selection.move(...arrow);
    } else {
      return finish(event, props);
    }
    return true;
  }

  /** @param {KeyboardEvent} event */
  function whileIdle(event) {
    if (selection.navigate(event)) return true;
    /** @type {(() => unknown) | undefined} */
    const action = {
      F2: () => editing.open(),
      Delete: editing.clear,
      Backspace: editing.clear,
      "Mod+b": () => editing.toggle("bold"),
      "Mod+i": () => editing.toggle("italic"),
      // Tab moves between cells, so this is the way out by keyboard.
      Escape: () =>
        /** @type {HTMLElement | null} */ (document.querySelector(".sheet-tabs [aria-selected=true]"))?.focus(),
    }[chord(event)];
    if (canEdit) action?.();
    return canEdit && (Boolean(action) || finish(event, props));
  }

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    if (!isComposing(event) && (editing.draft ? whileTyping(event) : whileIdle(event))) event.preventDefault();
  }

  const idle = (/** @type {(event: ClipboardEvent) => void} */ act) => (/** @type {ClipboardEvent} */ event) =>
    editing.draft || act(event);
  const { draft } = editing;
  const description = `${cellName(selection.cell)} ${layout.contentAt(selection.cell)?.display ?? ""}`;
  return html`
    <span class="mirror" aria-hidden="true">${draft ? `${draft.text} ` : ""}</span>
    <textarea class="cell-input ${draft ? "" : "idle"}" ref=${input} rows="1" cols="1" readonly=${!canEdit} spellcheck=${false}
      aria-label=${t("Active cell")} value=${draft?.text ?? ""} onKeyDown=${onKeyDown}
      onInput=${(/** @type {Event} */ event) => editing.type(textOf(event))} onBlur=${(/** @type {FocusEvent} */ event) => leave(event, props)}
      onCopy=${idle(editing.copy)} onCut=${canEdit && idle(editing.copy)} onPaste=${canEdit && idle(editing.paste)} />
    <span class="unseen" aria-live="polite">${description}</span>`;
}

/** Going anywhere but to the other input, or to another window, enters what was typed. @param {FocusEvent} event @param {Props} props */
function leave({ relatedTarget }, { editing }) {
  const isToOtherInput = relatedTarget instanceof Element && relatedTarget.matches(".cell-input, .formula");
  if (editing.draft && !isToOtherInput && document.hasFocus()) editing.commit();
}

/** @param {Props & {pane: Pane, onGo: (area: Area) => void}} props */
export function FormulaBar(props) {
  const { layout, selection, editing, canEdit, input, pane, onGo } = props;
  const [address, setAddress] = useState(/** @type {string | null} */ (null));
  const content = layout.contentAt(selection.cell);
  const range = cellName(selection.cell);
  const { change } =
    pane.marks.findLast(
      ({ place, change }) => place.sheet === layout.sheet.name && place.range === range && change && isOneCell(change),
    ) ?? {};
  const [before, after] = change ? valuesOf(change).map(valueText) : [];
  const was = change?.before === null ? "" : t("Was {value}", { value: before });
  const other = change && (pane.isBefore ? t("Becomes {value}", { value: after }) : was);

  /** @param {KeyboardEvent} event */
  function go(event) {
    const area = event.key === "Enter" && parseArea(textOf(event).trim());
    if (!area) return;
    event.preventDefault();
    onGo(area);
    input.current.focus({ preventScroll: true });
  }

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const isLeaving = event.key === "Tab" && !editing.draft;
    if (!isComposing(event) && !isLeaving && finish(event, props)) event.preventDefault();
  }

  return html`<div class="formula-bar">
    <input class="address" aria-label=${t("Go to cell")} value=${address ?? areaName(selection.area)} onKeyDown=${go}
      onFocus=${(/** @type {Event} */ event) => /** @type {HTMLInputElement} */ (event.currentTarget).select()}
      onInput=${(/** @type {Event} */ event) => setAddress(textOf(event))} onBlur=${() => setAddress(null)} />
    <i aria-hidden="true">fx</i>
    <textarea class="formula" rows="1" aria-label=${t("Formula bar")} readonly=${!canEdit} spellcheck=${false}
      value=${editing.draft?.text ?? editing.input()} onKeyDown=${onKeyDown}
      onInput=${(/** @type {Event} */ event) => editing.type(textOf(event), true)}
      onBlur=${(/** @type {FocusEvent} */ event) => leave(event, props)} />
    ${other && html`<span class="badge cell-note" title=${other}>${other}</span>`}
    ${content?.status && html`<span class="badge warning">${STATUSES[content.status]}</span>`}
    ${content?.note && html`<span class="badge cell-note" title=${content.note}>${content.note}</span>`}
  </div>`;
}
