// One Unit of a Worktree: Draft, Trunk, Compare or Merge preview, beside its changes, conflicts, checks and comments.

import { unitPath } from "../lib/api.js";
import { DownloadButton } from "../lib/files.js";
import { useCall } from "../lib/hooks.js";
import { t } from "../lib/i18n.js";
import { html, useLayoutEffect, useMemo, useState } from "../lib/preact.js";
import { sourceOf } from "../lib/views.js";
import { Pending, Tabs } from "../lib/widgets.js";
import { refusalText } from "../lib/wording.js";
import { ChangeList, grouped } from "./changes.js";
import { commentsPanel } from "./comments.js";
import { Conflicts, inOrder } from "./conflicts.js";
import { Findings } from "./findings.js";
import { AFTER_DRAWING_MILLISECONDS, useLive } from "./live.js";
import { changeMarks, conflictMarks, findingMarks, liveMarks } from "./marks.js";
import { Stepper } from "./stepper.js";
import { EditButton, Workbench } from "./workbench.js";

/** @typedef {import("./worktree-page.js").Mode} Mode */

/** @type {{id: Mode, label: string, title: string}[]} */
const MODES = [
  { id: "draft", label: t("Draft"), title: t("The proposed version") },
  { id: "trunk", label: t("Trunk"), title: t("The shared version, as it is now") },
  { id: "compare", label: t("Compare"), title: t("Before and after, side by side") },
  { id: "preview", label: t("Merge preview"), title: t("What trunk will be if you merge") },
];
const CHANGES_AT_FIRST = 1000;
const MOST_CHANGES = 20_000;

/**
 * @typedef {{worktree: Worktree, unit: Member, caller: Caller, mode: Mode, onMode: (mode: Mode) => void,
 *   trunkRevision?: number, lastLook?: number | null, previewId?: string, preview?: UnitPreview, unticked: string[],
 *   onTick: (change: string) => void, isEditing: boolean, onEdit: (edit: boolean) => void}} Props
 */

/** @param {Props} props */
export function UnitReview(props) {
  const { worktree, unit, caller, onMode, trunkRevision, lastLook, preview, unticked, isEditing, onEdit } = props;
  const live = useLive(unitPath(worktree.id, unit.id), unit, caller);
  const [focus, setFocus] = useState(/** @type {Focus | null} */ (null));
  const [panel, setPanel] = useState("");
  const [showsRecent, setShowsRecent] = useState(false);
  const [limit, setLimit] = useState(CHANGES_AT_FIRST);

  const isOpen = !unit.result && worktree.state !== "discarded";
  const modes = MODES.filter(({ id }) => (id === "trunk" ? trunkRevision : id !== "preview" || isOpen));
  const mode = modes.some(({ id }) => id === props.mode) ? props.mode : "draft";
  const looked = Math.min(unit.reviewed_revision ?? Infinity, lastLook ?? Infinity);
  const hasRecent = isOpen && looked > unit.first_revision && looked < live.revision;
  const since = hasRecent && showsRecent ? looked : undefined;

  const delay = worktree.state === "draft" && focus ? AFTER_DRAWING_MILLISECONDS : 0;
  const loaded = useCall(`${live.path}/diff`, { revision: live.revision, since, limit }, unit.base_revision, delay);
  const diff = useMemo(() => grouped(loaded.value), [loaded.value]);
  const lint = useCall(panel === "checks" ? `${live.path}/lint` : null, { revision: live.revision }, 0, delay);
  /** @type {Finding[]} */
  const findings = lint.value?.findings ?? (worktree.state === "ready" ? unit.findings : []);
  const landing = useLanding(props, mode);

  /** @param {Change} change */
  function jumpToChange(change, mayCompare = true) {
    const { id, place, base_place } = (landing?.changes ?? []).find((each) => each.id === change.id) ?? change;
    const shownPlace = mode === "trunk" && !unit.result ? base_place : place;
    if (mayCompare && !shownPlace && (place || base_place)) onMode("compare");
    setFocus({ id, place, basePlace: base_place });
  }

  /** @param {Mode[]} suitable @returns {(focus: Focus) => void} */
  const jumpIn = (suitable) => (next) => {
    if (!suitable.includes(mode)) onMode(suitable[0]);
    setFocus(next);
  };

  useLayoutEffect(() => {
    if (!diff || focus || !loaded.isFresh) return;
    const onlyDeletes = diff.changes.every((change) => !change.place);
    if (diff.changes.length && !isEditing) jumpToChange(diff.changes[0], onlyDeletes && mode === "draft");
    else setFocus({});
  }, [diff, loaded.isFresh]);

  /** @param {string} scope */
  function chooseScope(scope) {
    if (showsRecent === (scope === "recent")) return;
    setShowsRecent(!showsRecent);
    setFocus(null);
  }

  const conflicts = preview?.conflicts.length ?? 0;
  useLayoutEffect(() => void (conflicts && !panel && setPanel("conflicts")), [conflicts]);
  // Only on arriving: a conflict that comes later must not move what somebody is reading.
  useLayoutEffect(() => {
    const [first] = inOrder(preview?.conflicts ?? []);
    if (first?.place && worktree.state === "ready" && mode !== "compare" && !panel) jumpIn(["preview"])(first);
  }, [Boolean(preview)]);

  /** @param {string} id */
  function tick(id) {
    props.onTick(id);
    onMode("preview");
  }

  const canTick = worktree.state === "ready" && isOpen && !worktree.refusals.merge;
  const leftOut = unticked.length ? (preview?.skipped.map((change) => change.id) ?? []) : [];
  const { recalculated, recalculated_count } = landing ?? diff ?? {};
  const listed = diff && !loaded.error && { ...diff, recalculated, recalculated_count };
  const scopes = [
    { id: "all", label: t("All changes") },
    { id: "recent", label: t("Since your last look") },
  ];
  const changes = html`
    ${
      hasRecent &&
      html`<${Tabs} look="segmented scope" label=${t("Changes")} tabs=${scopes} chosen=${since ? "recent" : "all"}
        onChoose=${chooseScope} />`
    }
    ${unit.intent !== "edit" && html`<p class="banner">${unit.intent === "create" ? t("This file is new.") : t("Merging takes this file off trunk.")}</p>`}
    ${
      listed
        ? html`<${ChangeList} diff=${listed} focus=${focus} onJump=${jumpToChange}
            ticks=${canTick && !since ? { unticked, leftOut, toggle: tick } : undefined}
            onMore=${limit < MOST_CHANGES && !landing ? () => setLimit(Math.min(limit * 3, MOST_CHANGES)) : undefined} />`
        : html`<${Pending} error=${loaded.error} />`
    }`;

  /** @type {import("./workbench.js").Panel[]} */
  const panels = [{ id: "changes", label: t("Changes"), content: changes }];
  if (preview && [preview.conflicts, preview.resolved, preview.warnings, preview.agreed].some((list) => list.length)) {
    panels.push({
      id: "conflicts",
      label: conflicts || preview.resolved.length ? t("Conflicts") : t("Warnings"),
      count: conflicts || preview.warnings.length,
      tone: conflicts ? "danger" : "warning",
      content: html`<${Conflicts} worktree=${worktree} preview=${preview} onJump=${jumpIn(["preview"])} />`,
    });
  }
  const jumpInDraft = jumpIn(["draft", "compare"]);
  panels.push(
    {
      id: "checks",
      label: t("Checks"),
      count: findings.filter((finding) => finding.introduced).length,
      tone: "warning",
      content:
        lint.value || findings.length
          ? html`<${Findings} findings=${findings} focus=${focus} onJump=${jumpInDraft} />`
          : html`<${Pending} error=${lint.error} />`,
    },
    commentsPanel({ live, onJump: jumpInDraft }),
  );

  const panes = panesFor(props, { mode, live, since, diff, landing, findings, focus });
  const isAlone = panes.length === 1 && !isEditing;
  for (const pane of panes) pane.hint = isAlone ? MODES.find(({ label }) => label === pane.caption)?.title : "";
  const stepper = listed && html`<${Stepper} diff=${listed} focus=${focus} onJump=${jumpToChange} />`;
  const editRefusal = refusalText(worktree.refusals.write);
  const switcher = html`<${Tabs} look="segmented" label=${t("Version")} tabs=${modes} chosen=${mode} onChoose=${onMode} />`;
  const downloaded = mode === "trunk" ? unitPath(null, unit.id) : live.path;
  const tools = html`
    ${mode !== "preview" && html`<${DownloadButton} path=${downloaded} name=${unit.name} />`}
    ${isOpen && html`<${EditButton} isEditing=${isEditing} refusal=${editRefusal} onToggle=${() => onEdit(!isEditing)} />`}
    ${unit.result && trunkRevision && html`<a class="button" href="#/units/${unit.id}">${t("Open on trunk")}</a>`}`;
  return html`<${Workbench} ...${{ unit, live, panes, focus, isEditing, switcher, stepper, tools, panels, panel }} onPanel=${setPanel} />`;
}

/**
 * What the merge does, or did, to trunk, in the modes that show trunk: its rows may have moved since the draft began.
 * @param {Props} props @param {Mode} mode @returns {Pick<Diff, "changes" | "recalculated" | "recalculated_count"> | undefined}
 */
function useLanding({ unit, preview, trunkRevision }, mode) {
  const isNewest = mode === "trunk" && unit.result === "merged" && unit.merged_revision === trunkRevision;
  const landed = useCall(isNewest ? `${unitPath(null, unit.id)}/diff` : null, { revision: trunkRevision }).value;
  if (mode !== "trunk" && mode !== "preview") return undefined;
  return preview ? { ...preview, changes: preview.landing } : landed;
}

/**
 * @param {Props} props
 * @param {{mode: Mode, live: import("./live.js").Live, since?: number, diff?: Diff,
 *   landing: ReturnType<typeof useLanding>, findings: Finding[], focus: Focus | null}} shown
 * @returns {Pane[]}
 */
function panesFor({ unit, trunkRevision, previewId, preview }, { mode, live, since, diff, landing, findings, focus }) {
  const { path, revision } = live;
  if (mode === "trunk") {
    const source = sourceOf(unitPath(null, unit.id), { revision: trunkRevision });
    const marks = changeMarks(landing, unit.result ? "place" : "base_place", focus);
    return [{ source, caption: t("Trunk"), marks, isBefore: !unit.result }];
  }
  if (mode === "preview" && preview) {
    const marks = [...changeMarks(landing, "place", focus), ...conflictMarks(preview.conflicts, focus)];
    return [
      { source: sourceOf(path, { preview: previewId }, preview.trunk_revision), caption: t("Merge preview"), marks },
    ];
  }
  const marks = [...changeMarks(diff, "place", focus), ...findingMarks(findings, focus), ...liveMarks(live, focus)];
  const draft = { source: sourceOf(path, { revision }), caption: t("Draft"), marks, revision };
  if (mode !== "compare") return [draft];
  const source = since ? sourceOf(path, { revision: since }) : sourceOf(path, { at_base: true }, unit.base_revision);
  const base = trunkRevision === unit.base_revision ? t("Trunk") : t("Before this draft");
  const caption = since ? t("At your last look") : base;
  return [{ source, caption, marks: changeMarks(diff, "base_place", focus), isBefore: true }, draft];
}
