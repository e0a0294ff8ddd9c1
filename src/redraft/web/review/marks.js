// What is drawn over the content: changes, findings, comments and other people.

import { t } from "../lib/i18n.js";
import { html } from "../lib/preact.js";
import { colorClass } from "../lib/widgets.js";
import { findingTitle } from "../lib/wording.js";

/** @param {Change} change @returns {Mark["kind"]} */
export function markKind({ place, base_place }) {
  if (Boolean(place) === Boolean(base_place)) return "edited";
  return place ? "added" : "removed";
}

/**
 * @param {{changes: Change[], recalculated: Change[]} | undefined} diff
 * @param {"place" | "base_place"} side @param {Focus | null} focus @returns {Mark[]}
 */
export function changeMarks(diff, side, focus) {
  const marks = (/** @type {Change[]} */ changes, /** @type {(change: Change) => Mark["kind"]} */ kind) =>
    changes.flatMap((change) => {
      const place = change[side];
      return place ? [{ kind: kind(change), place, change, isActive: change.id === focus?.id }] : [];
    });
  return diff ? [...marks(diff.recalculated, () => "recalculated"), ...marks(diff.changes, markKind)] : [];
}

/** @param {Mark} mark */
export const isEdit = ({ kind }) => kind === "edited" || kind === "added" || kind === "removed";

/** @param {Finding} finding @returns {Place} */
export const findingPlace = ({ place, page }) => ({ page, ...place });

/** @param {Finding[]} findings @param {Focus | null} focus @returns {Mark[]} */
export const findingMarks = (findings, focus) =>
  findings.map((finding) => ({
    kind: "finding",
    place: findingPlace(finding),
    box: finding.box,
    label: findingTitle(finding),
    isActive: finding.key === focus?.id,
  }));

/** @param {Conflict[]} conflicts @param {Focus | null} focus @returns {Mark[]} */
export const conflictMarks = (conflicts, focus) =>
  conflicts.flatMap(({ id, place }) => (place ? [{ kind: "conflict", place, isActive: id === focus?.id }] : []));

/** @param {{threads: Thread[], peers: Peer[]}} live @param {Focus | null} focus @returns {Mark[]} */
export function liveMarks({ threads, peers }, focus) {
  /** @type {Mark[]} */
  const marks = [];
  for (const { id, place, resolved_by } of threads) {
    if (place && !resolved_by) marks.push({ kind: "comment", place, isActive: id === focus?.id });
  }
  for (const { name, place } of peers) if (place) marks.push({ kind: "peer", place, label: name });
  return marks;
}

/** @param {{mark: Mark, rect: Record<string, number | string>, look?: string}} props */
export function MarkBox({ mark: { kind, label, isActive }, rect, look = "" }) {
  const color = kind === "peer" ? colorClass(label ?? "") : "";
  return html`<div class="mark ${kind} ${color} ${look} ${isActive ? "active" : ""}" style=${rect}>
    ${label && html`<span>${label}</span>`}
  </div>`;
}

/** @type {Partial<Record<Mark["kind"], string>>} */
const LEGEND = {
  edited: t("Edited"),
  added: t("Added"),
  removed: t("Deleted"),
  recalculated: t("Recalculated"),
  conflict: t("Conflict"),
};

/** Explains the colours that are in use. @param {{marks: Mark[]}} props */
export function Legend({ marks }) {
  const used = Object.entries(LEGEND).filter(([kind]) => marks.some((mark) => mark.kind === kind));
  return html`<p class="legend">${used.map(([kind, name]) => html`<span><i class="swatch ${kind}" />${name}</span>`)}</p>`;
}
