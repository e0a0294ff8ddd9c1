// Formats, and inserting and deleting rows and columns.

import { t } from "../lib/i18n.js";
import { textOf } from "../lib/input.js";
import { html } from "../lib/preact.js";
import { Button } from "../lib/widgets.js";
import { isWholeColumns, isWholeRows } from "./address.js";

const ALIGNMENTS = { left: t("Align left"), center: t("Centre"), right: t("Align right") };
const NUMBER_FORMATS = [
  [t("General"), "General"],
  ["1,234", "#,##0"],
  ["1,234.50", "#,##0.00"],
  ["$1,234.50", "$#,##0.00"],
  ["12%", "0%"],
  ["12.5%", "0.0%"],
  ["2026-03-31", "yyyy-mm-dd"],
  [t("Text"), "@"],
];
const FILLS = [
  [t("None"), "none"],
  [t("Yellow"), "#FFF2CC"],
  [t("Green"), "#E2EFDA"],
  [t("Blue"), "#DDEBF7"],
  [t("Red"), "#FCE4D6"],
  [t("Grey"), "#EDEDED"],
];
const COLORS = [
  [t("Black"), "#000000"],
  [t("Red"), "#C00000"],
  [t("Green"), "#2E7D32"],
  [t("Blue"), "#0050C8"],
  [t("Grey"), "#7F7F7F"],
  [t("White"), "#FFFFFF"],
];

/** @param {import("./inputs.js").Props} props */
export function FormatBar({ layout, selection, editing, input }) {
  const { area } = selection;
  const content = layout.contentAt(selection.cell);
  const [rows, columns] = [area.bottom - area.top + 1, area.right - area.left + 1];

  /** @param {string} label @param {string[][]} options @param {(value: string) => void} choose */
  function menu(label, options, choose) {
    /** @param {Event} event */
    function onChange(event) {
      choose(textOf(event));
      /** @type {HTMLSelectElement} */ (event.currentTarget).value = "";
      input.current.focus({ preventScroll: true });
    }
    return html`<select aria-label=${label} onChange=${onChange}>
      <option value="" hidden>${label}</option>
      ${options.map(([name, value]) => html`<option value=${value}>${name}</option>`)}
    </select>`;
  }

  /** @param {string} icon @param {string} label @param {() => void} onClick @param {boolean} [isPressed] */
  const button = (icon, label, onClick, isPressed) =>
    html`<${Button} look="quiet" keepsFocus ...${{ icon, label, onClick, isPressed }} />`;

  /** @param {string[][]} forRows @param {string[][]} forColumns */
  const fitting = (forRows, forColumns) => [
    ...(isWholeColumns(area) ? [] : forRows),
    ...(isWholeRows(area) ? [] : forColumns),
  ];
  const inserts = fitting(
    [
      [t("{n} row above|{n} rows above", { n: rows }), "above"],
      [t("{n} row below|{n} rows below", { n: rows }), "below"],
    ],
    [
      [t("{n} column to the left|{n} columns to the left", { n: columns }), "left"],
      [t("{n} column to the right|{n} columns to the right", { n: columns }), "right"],
    ],
  );
  const deletes = fitting(
    [[t("{n} row|{n} rows", { n: rows }), "rows"]],
    [[t("{n} column|{n} columns", { n: columns }), "columns"]],
  );
  /** @type {Record<string, [string, number, number]>} */
  const lineCalls = {
    above: ["insert_rows", area.top, rows],
    below: ["insert_rows", area.bottom + 1, rows],
    left: ["insert_columns", area.left, columns],
    right: ["insert_columns", area.right + 1, columns],
    rows: ["delete_rows", area.top, rows],
    columns: ["delete_columns", area.left, columns],
  };
  const changeLines = (/** @type {string} */ choice) => editing.onSheet(...lineCalls[choice]);

  return html`<div class="format-bar" role="group" aria-label=${t("Format")}>
    ${button("bold", t("Bold"), () => editing.toggle("bold"), Boolean(content?.bold))}
    ${button("italic", t("Italic"), () => editing.toggle("italic"), Boolean(content?.italic))}
    <hr />
    ${Object.entries(ALIGNMENTS).map(([align, label]) => button(align, label, () => editing.setStyle({ align })))}
    <hr />
    ${menu(t("Number format"), NUMBER_FORMATS, (code) => editing.setStyle({ number_format: code }))}
    ${menu(t("Fill"), FILLS, (fill) => editing.setStyle({ fill }))}
    ${menu(t("Text colour"), COLORS, (color) => editing.setStyle({ color }))}
    <hr />
    ${menu(t("Insert"), inserts, changeLines)}${menu(t("Delete"), deletes, changeLines)}
  </div>`;
}
