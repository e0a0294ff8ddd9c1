// The review of one Worktree: what it is, what can be decided, and a tab for each Unit.

import { Refusal } from "../lib/api.js";
import { useCall, useTitle, useVersion } from "../lib/hooks.js";
import { t } from "../lib/i18n.js";
import { Icon } from "../lib/icons.js";
import { html, useLayoutEffect, useRef, useState } from "../lib/preact.js";
import { useLobby } from "../lib/room.js";
import { Empty, Pending, StateBadge, Tabs, Time } from "../lib/widgets.js";
import { errorText } from "../lib/wording.js";
import { Decisions } from "./decisions.js";
import { AFTER_DRAWING_MILLISECONDS } from "./live.js";
import { UnitReview } from "./unit-review.js";

/** @typedef {"draft" | "trunk" | "compare" | "preview"} Mode */

/** @param {Member} unit */
const resultTexts = ({ name, merged_revision }) => ({
  merged: t("{name} is now version {n} on trunk.", { name, n: merged_revision ?? 0 }),
  created: t("{name} was added to trunk.", { name }),
  withdrawn: t("{name} was taken off trunk.", { name }),
  unchanged: t("{name} needed no change.", { name }),
});

/** @param {{id: string, caller: Caller}} props */
export function WorktreePage({ id, caller }) {
  const [version, refresh] = useVersion();
  const [trunkVersion, refreshTrunk] = useVersion();
  const { value, error } = useCall(`worktrees/${id}/show-worktree`, {}, [version, trunkVersion]);
  /** @type {Worktree | undefined} */
  const worktree = value?.worktree;
  useLobby(refreshTrunk, (event) => {
    if (event.worktree === id) refresh();
    return !event.worktree && Boolean(worktree?.units.some((unit) => unit.id === event.unit));
  });
  useTitle(worktree?.name);
  if (!worktree) return html`<main><${Pending} error=${error} /></main>`;
  return html`<${Review} ...${{ worktree, caller, refresh }} error=${error} trunkVersion=${trunkVersion} />`;
}

/** @param {{worktree: Worktree, caller: Caller, error: unknown, trunkVersion: number, refresh: () => void}} props */
function Review({ worktree, caller, error, trunkVersion, refresh }) {
  const { id, state, units } = worktree;
  const [chosen, setChosen] = useState("");
  const [mode, setMode] = useState(/** @type {Mode} */ (state === "merged" ? "trunk" : "draft"));
  const [wantsToEdit, setWantsToEdit] = useState(false);
  const [dialog, setDialog] = useState("");
  // Showing a draft counts as looking at it, so the look before this one is only known at the start.
  const lastLooks = useRef(Object.fromEntries(units.map((unit) => [unit.id, unit.seen_revision]))).current;
  const unit = units.find((each) => each.id === chosen) ?? units[0];
  const { skip, untickedIn, toggle } = useUnticked(worktree);

  /** @type {Unit[] | undefined} */
  const onTrunk = useCall("trunk/list-units", {}, trunkVersion).value?.units;
  const isOpen = (state === "draft" || state === "ready") && units.some((each) => !each.result);
  const trunkRevisionOf = (/** @type {Member} */ member) => {
    const listed = onTrunk?.find((each) => each.id === member.id);
    // News of a merge can arrive before the new list does.
    return listed && Math.max(listed.revision, member.merged_revision ?? 0);
  };
  const content = [worktree.updated, units.map((each) => [each.revision, trunkRevisionOf(each)])];
  const delay = state === "draft" ? AFTER_DRAWING_MILLISECONDS : 0;
  const preview = useCall(isOpen && onTrunk ? `worktrees/${id}/preview` : null, { skip }, content, delay);
  const previewOf = (/** @type {Member} */ member) =>
    /** @type {Preview | undefined} */ (preview.value)?.units.find((each) => each.id === member.id && !member.result);

  useLayoutEffect(() => void (unit?.result && setMode("trunk")), [unit?.result]);
  useLayoutEffect(() => void (state !== "draft" && setWantsToEdit(false)), [state]);

  /** @param {boolean} edit */
  function setEditing(edit) {
    setWantsToEdit(edit);
    if (edit) setMode("draft");
  }

  /** @param {Mode} next */
  function chooseMode(next) {
    setMode(next);
    if (next === "trunk" || next === "preview") setWantsToEdit(false);
  }

  const tabs = units.map((each) => {
    const conflicts = previewOf(each)?.conflicts.length;
    const label = html`<${Icon} name=${each.type} /><span>${each.name}</span>${each.result && html`<${Icon} name="check" />`}`;
    const count = conflicts || (state === "ready" && !each.result ? (each.changes ?? 0) : 0);
    return { id: each.id, label, count, tone: conflicts ? "danger" : "" };
  });
  // A preview that crossed with a merge or a discard is refused, and the page is about to say what happened.
  const isOvertaken = preview.error instanceof Refusal && preview.error.code === "wrong-state";
  const failure = error ?? (isOvertaken ? undefined : preview.error);

  return html`<main class="review">
    <header class="review-header">
      <div class="about">
        <div class="title"><h1>${worktree.name}</h1><${StateBadge} state=${state} /></div>
        <p class="muted">
          ${t("By {name}", { name: worktree.author })} · <${Time} time=${worktree.updated} />
          ${worktree.reverts && html` · <a class="link" href="#/worktrees/${worktree.reverts}">${t("Undoes an earlier merge")}</a>`}
        </p>
        ${worktree.summary && html`<p class="summary" tabindex="0">${worktree.summary}</p>`}
      </div>
      <${Decisions} ...${{ worktree, dialog, setDialog, refresh }} preview=${preview} onReopenedToEdit=${() => setEditing(true)} />
    </header>
    <div class="banners" role="status">
      <${Outcome} worktree=${worktree} />
      ${Boolean(failure) && html`<p class="banner danger"><${Icon} name="warning" />${errorText(failure)}</p>`}
    </div>
    ${unit && html`<${Tabs} look="underlined units" label=${t("Files")} tabs=${tabs} chosen=${unit.id} onChoose=${setChosen} />`}
    ${
      unit
        ? html`<${UnitReview} key=${unit.id} ...${{ worktree, unit, caller, mode }} onMode=${chooseMode}
            trunkRevision=${trunkRevisionOf(unit)} lastLook=${lastLooks[unit.id]}
            previewId=${preview.value?.preview} preview=${previewOf(unit)}
            unticked=${untickedIn(unit)} onTick=${(/** @type {string} */ change) => toggle(unit, change)}
            isEditing=${wantsToEdit && state === "draft" && !unit.result}
            onEdit=${(/** @type {boolean} */ edit) => (state === "ready" ? setDialog("edit") : setEditing(edit))} />`
        : html`<${Empty} icon="doc" title=${t("This draft has no files yet")} />`
    }
  </main>`;
}

/** The changes that the reviewer leaves out. They hold for the frozen revision that they were chosen on.
 * @param {Worktree} worktree */
function useUnticked({ state, units }) {
  const [unticked, setUnticked] = useState(/** @type {Record<string, string[]>} */ ({}));
  const keyOf = (/** @type {Member} */ unit) => `${unit.id}/${unit.revision}`;
  const untickedIn = (/** @type {Member} */ unit) => (state === "ready" && !unit.result && unticked[keyOf(unit)]) || [];

  /** @param {Member} unit @param {string} id */
  function toggle(unit, id) {
    const ids = untickedIn(unit);
    setUnticked({ ...unticked, [keyOf(unit)]: ids.includes(id) ? ids.filter((each) => each !== id) : [...ids, id] });
  }

  return { skip: units.flatMap(untickedIn), untickedIn, toggle };
}

/** The last decision, and what a merge did to each Unit. @param {{worktree: Worktree}} props */
function Outcome({ worktree: { state, decided_by: name, message, units } }) {
  const results = units.flatMap((unit) => (unit.result ? [resultTexts(unit)[unit.result]] : []));
  const decision = { draft: t("Reopened by {name}.", { name }), discarded: t("Discarded by {name}.", { name }) };
  return html`
    ${
      results.length > 0 &&
      html`<p class="banner success">
        <${Icon} name="check" />
        <span><strong>${state === "merged" ? t("Merged by {name}.", { name }) : t("Partly merged.")}</strong> ${results.join(" ")}</span>
      </p>`
    }
    ${
      ((state === "draft" && message) || state === "discarded") &&
      html`<p class="banner"><${Icon} name="comment" /><span><strong>${decision[state]}</strong> ${message}</span></p>`
    }`;
}
