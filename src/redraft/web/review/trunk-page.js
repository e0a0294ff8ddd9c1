// One Unit on trunk: its content, its history, and editing for those who may.

import { unitPath } from "../lib/api.js";
import { DownloadButton } from "../lib/files.js";
import { useCall, useTitle, useVersion } from "../lib/hooks.js";
import { t } from "../lib/i18n.js";
import { Icon } from "../lib/icons.js";
import { html, useLayoutEffect, useMemo, useState } from "../lib/preact.js";
import { useLobby } from "../lib/room.js";
import { sourceOf } from "../lib/views.js";
import { Button, Empty, Pending } from "../lib/widgets.js";
import { refusalText } from "../lib/wording.js";
import { ChangeList, grouped } from "./changes.js";
import { commentsPanel } from "./comments.js";
import { History } from "./history.js";
import { useLive } from "./live.js";
import { changeMarks, liveMarks } from "./marks.js";
import { Stepper } from "./stepper.js";
import { EditButton, Workbench } from "./workbench.js";

/** @param {{id: string, caller: Caller}} props */
export function TrunkPage({ id, caller }) {
  const [version, refresh] = useVersion();
  const { value, error } = useCall("trunk/list-units", {}, version);
  /** @type {Unit | undefined} */
  const unit = value?.units.find((/** @type {Unit} */ each) => each.id === id);
  useLobby(refresh, (event) => event.unit === id && (!unit || event.type === "unit-withdrawn"));
  useTitle(unit?.name);
  if (!value) return html`<main><${Pending} error=${error} /></main>`;
  if (!unit) return html`<main><${Empty} icon="warning" title=${t("This file is not on trunk")} /></main>`;
  return html`<main class="review">
    <header class="review-header">
      <div class="title"><${Icon} name=${unit.type} /><h1>${unit.name}</h1><span class="badge">${t("Trunk")}</span></div>
    </header>
    <${TrunkUnit} unit=${unit} caller=${caller} />
  </main>`;
}

/** @param {{unit: Unit, caller: Caller}} props */
function TrunkUnit({ unit, caller }) {
  const path = unitPath(null, unit.id);
  const live = useLive(path, unit, caller);
  const [chosen, setChosen] = useState(/** @type {number | null} */ (null));
  const [isEditing, setEditing] = useState(false);
  const [panel, setPanel] = useState("history");
  const [focus, setFocus] = useState(/** @type {Focus | null} */ (null));
  const loaded = useCall(chosen ? `${path}/diff` : null, { revision: chosen });
  const diff = useMemo(() => grouped(loaded.isFresh ? loaded.value : undefined), [loaded.isFresh, loaded.value]);

  const version = (/** @type {number} */ n) => ({
    source: sourceOf(path, { revision: n }),
    caption: t("Version {n}", { n }),
  });
  /** @type {Pane[]} */
  const panes = chosen
    ? [{ ...version(chosen), marks: changeMarks(diff, "place", focus) }]
    : [{ ...version(live.revision), marks: liveMarks(live, focus), revision: live.revision }];
  if (chosen && chosen > 1) {
    panes.unshift({ ...version(chosen - 1), marks: changeMarks(diff, "base_place", focus), isBefore: true });
  }

  /** @param {number | null} revision */
  function choose(revision, edit = false) {
    setChosen(revision);
    setEditing(edit);
    setFocus(null);
  }

  /** @param {Focus} next */
  function jumpToComment(next) {
    setChosen(null);
    setFocus(next);
  }

  const jump = (/** @type {Change} */ { id, place, base_place }) => setFocus({ id, place, basePlace: base_place });
  useLayoutEffect(() => void (diff?.changes.length && jump(diff.changes[0])), [diff]);
  const history = html`<${History} path=${path} head=${live.revision} chosen=${chosen} onChoose=${choose} />`;
  const changes = diff
    ? html`<${ChangeList} diff=${diff} focus=${focus} onJump=${jump} />`
    : html`<${Pending} error=${loaded.error} />`;
  const panels = [
    { id: "history", label: t("History"), content: history },
    ...(chosen ? [{ id: "changes", label: t("Changes"), count: diff?.total, content: changes }] : []),
    commentsPanel({ live, onJump: jumpToComment }),
  ];
  const switcher = chosen
    ? html`<${Button} icon="back" onClick=${() => choose(null)}>${t("Back to the newest version")}<//>`
    : html`<span class="muted">${isEditing ? t("Your edits go straight to trunk.") : panes[0].caption}</span>`;
  const stepper = diff && html`<${Stepper} diff=${diff} focus=${focus} onJump=${jump} />`;
  const tools = html`
    <${DownloadButton} path=${path} name=${unit.name} revision=${chosen ?? undefined} />
    <${EditButton} isEditing=${isEditing} refusal=${refusalText(caller.refusals.write)} onToggle=${() => choose(null, !isEditing)} />`;
  return html`<${Workbench} ...${{ unit, live, panes, focus, isEditing, switcher, stepper, tools, panels, panel }} onPanel=${setPanel} />`;
}
