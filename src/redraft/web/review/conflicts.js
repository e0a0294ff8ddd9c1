// Where trunk and the draft disagree, with one-click choices, and the warnings that a merge would carry.

import { call } from "../lib/api.js";
import { t } from "../lib/i18n.js";
import { Icon } from "../lib/icons.js";
import { textOf } from "../lib/input.js";
import { html, useState } from "../lib/preact.js";
import { reported } from "../lib/toasts.js";
import { Button } from "../lib/widgets.js";
import { conflictText, locationText, noticeText, refusalText, valueText } from "../lib/wording.js";
import { withDifferences } from "./differences.js";

/** By place, so that a card stays where it is when it is settled. @param {Conflict[]} conflicts */
export const inOrder = (conflicts) =>
  conflicts.toSorted(
    (a, b) => a.location.localeCompare(b.location, "en", { numeric: true }) || a.id.localeCompare(b.id),
  );

/** @param {{worktree: Worktree, preview: UnitPreview, onJump: (focus: Focus) => void}} props */
export function Conflicts({ worktree, preview, onJump }) {
  const all = inOrder([...preview.conflicts, ...preview.resolved]);
  return html`
    ${all.map((conflict) => html`<${Card} key=${conflict.id} worktree=${worktree} conflict=${conflict} onJump=${onJump} />`)}
    ${preview.warnings.map(
      (warning) => html`<button type="button" class="banner warning" onClick=${() => onJump({ place: warning.place })}>
        <${Icon} name="warning" /><span>${noticeText(warning)}</span>
      </button>`,
    )}
    ${
      preview.agreed.length > 0 &&
      html`<p class="note">${t("Trunk already has the same change at {places}.", { places: preview.agreed.map(locationText).join(", ") })}</p>`
    }`;
}

/** @param {{worktree: Worktree, conflict: Conflict, onJump: (focus: Focus) => void}} props */
function Card({ worktree, conflict, onJump }) {
  const { id, place, choices, resolution } = conflict;
  const [typed, setTyped] = useState("");
  const refusal = refusalText(worktree.refusals[worktree.state === "ready" ? "merge" : "write"]);
  const where = locationText(conflict.location);

  /** @param {Take} take @param {Children} children @param {unknown} [value] */
  function choice(take, children, look = "", value = undefined) {
    const isChosen = resolution?.take === take;
    const resolve = () => reported(call(`worktrees/${worktree.id}/resolve`, { conflict: id, take, value }));
    const missing = take === "value" && !typed ? t("Type a value first.") : "";
    return (
      choices.includes(take) &&
      html`<${Button} look="choice ${look}" isPressed=${isChosen} refusal=${refusal || missing} onClick=${resolve}>${children}<//>`
    );
  }

  const { kind, base } = conflict;
  const shown = (/** @type {unknown} */ value) =>
    kind === "text" && value && typeof value === "string" && typeof base === "string"
      ? withDifferences(base, value)
      : valueText(value);
  const side = (/** @type {string} */ title, /** @type {string} */ author, /** @type {unknown} */ value) =>
    html`<small>${title}${author && ` · ${author}`}</small><span>${shown(value)}</span>`;

  return html`<section class="card conflict" aria-label=${t("Conflict at {place}", { place: where })}>
    <header>
      <button type="button" class="link" onClick=${() => onJump({ id, place })}>${where}</button>
      <span class="badge ${resolution ? "merged" : "danger"}">${resolution ? t("Decided") : t("Needs a decision")}</span>
    </header>
    <p>${conflictText(conflict)}</p>
    <div class="base">${side(t("Originally"), "", base)}</div>
    ${choice("trunk", side(t("Keep trunk's"), conflict.trunk_author, conflict.trunk), "side")}
    ${choice("draft", side(t("Use the draft's"), conflict.draft_author, conflict.draft), "side")}
    ${choice("both", t("Keep both"), "side")}
    ${
      choices.includes("value") &&
      html`<div class="own-value">
        <input aria-label=${t("Another value")} value=${typed} onInput=${(/** @type {Event} */ event) => setTyped(textOf(event))}
          placeholder=${resolution?.take === "value" ? valueText(resolution.value) : t("Another value")} />
        ${choice("value", t("Use this"), "", asValue(typed, conflict))}
      </div>`
    }
  </section>`;
}

/** What is typed in place of a number is a number. @param {string} typed @param {Conflict} conflict */
function asValue(typed, { base, trunk, draft }) {
  const isNumeric = [base, trunk, draft].some((value) => typeof value === "number");
  return isNumeric && /^-?(\d+|\d{1,3}(,\d{3})+)(\.\d+)?$/.test(typed.trim())
    ? Number(typed.replaceAll(",", ""))
    : typed;
}
