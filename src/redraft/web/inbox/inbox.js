// The first screen: what waits for a decision, what is under way, and trunk's files.

import { useCall, useTitle, useVersion } from "../lib/hooks.js";
import { t } from "../lib/i18n.js";
import { Icon } from "../lib/icons.js";
import { html, useState } from "../lib/preact.js";
import { useLobby } from "../lib/room.js";
import { Button, Empty, Pending, StateBadge, Time } from "../lib/widgets.js";
import { STATES } from "../lib/wording.js";
import { TrunkFiles } from "./trunk-files.js";

const PAGE = 50;

/** @param {{caller: Caller}} props */
export function Inbox({ caller }) {
  const [version, refresh] = useVersion();
  const [trunkVersion, refreshTrunk] = useVersion();
  const [limit, setLimit] = useState(PAGE);
  const { value, error } = useCall("list-worktrees", { limit }, [version, trunkVersion]);
  useLobby(refreshTrunk, (event) => {
    refresh();
    return !event.worktree;
  });
  /** @type {Worktree[]} */
  const worktrees = value?.worktrees ?? [];
  const waiting = worktrees.filter((each) => each.state === "ready");
  useTitle(waiting.length ? `(${waiting.length}) ${t("Inbox")}` : t("Inbox"));

  const group = (/** @type {string} */ title, /** @type {State[]} */ ...states) => {
    const listed = worktrees.filter((each) => states.includes(each.state));
    return (
      listed.length > 0 &&
      html`<section aria-label=${title}>
        <h2>${title} <span class="count">${listed.length}</span></h2>
        <ul class="card">
          ${listed.map((each) => html`<${Row} key=${each.id} worktree=${each} trunkVersion=${trunkVersion} />`)}
        </ul>
      </section>`
    );
  };

  return html`<main class="inbox">
    <div class="worktrees">
      <h1>${t("Inbox")}</h1>
      <p class="muted">${t("Agents work in drafts. Nothing reaches your files until somebody merges it.")}</p>
      ${!value && html`<${Pending} error=${error} />`}
      ${
        value &&
        !waiting.length &&
        html`<div class="card">
          ${
            worktrees.length
              ? html`<${Empty} icon="check" title=${t("Nothing is waiting for you")}>${t("A draft appears here as soon as it is marked ready.")}<//>`
              : html`<${Empty} icon="agent" title=${t("No drafts yet")}>${t("Upload a file, then ask your agent to work on it. You see its changes here before they count.")}<//>`
          }
        </div>`
      }
      ${group(STATES.ready, "ready")}${group(STATES.draft, "draft")}${group(t("Finished"), "merged", "discarded")}
      ${value?.total > limit && html`<${Button} onClick=${() => setLimit(limit + PAGE)}>${t("Show more")}<//>`}
    </div>
    <${TrunkFiles} caller=${caller} version=${trunkVersion} />
  </main>`;
}

/** @param {{worktree: Worktree, trunkVersion: number}} props */
function Row({ worktree, trunkVersion }) {
  const { id, name, state, author, summary, updated, units } = worktree;
  const path = state === "ready" ? `worktrees/${id}/preview` : null;
  /** @type {UnitPreview[]} */
  const previews = useCall(path, { brief: true }, [updated, trunkVersion]).value?.units ?? [];
  const conflicts = previews.flatMap((unit) => unit.conflicts).length;
  const warnings = previews.flatMap((unit) => unit.warnings).length;
  return html`<li><a class="worktree" href="#/worktrees/${id}">
    <div class="line">
      <strong>${name}</strong>
      ${conflicts > 0 && html`<span class="badge danger">${t("{n} conflict|{n} conflicts", { n: conflicts })}</span>`}
      ${warnings > 0 && html`<span class="badge warning">${t("{n} warning|{n} warnings", { n: warnings })}</span>`}
      ${(state === "merged" || state === "discarded") && html`<${StateBadge} state=${state} />`}
      <span class="muted size">${sizeText(worktree)}</span>
    </div>
    ${summary && html`<p>${summary}</p>`}
    <div class="line">
      ${units.map((unit) => html`<span class="chip"><${Icon} name=${unit.type} />${unit.name}</span>`)}
      <span class="muted size">${author} · <${Time} time=${updated} /></span>
    </div>
  </a></li>`;
}

/** Changes are counted when a draft is marked ready; until then, its saves are. @param {Worktree} worktree */
function sizeText({ state, units }) {
  const total = (/** @type {(unit: Member) => number} */ count) => units.reduce((sum, unit) => sum + count(unit), 0);
  if (state === "draft" || units.some((unit) => unit.changes === null)) {
    return t("{n} edit|{n} edits", { n: total((unit) => unit.revision - unit.first_revision) });
  }
  return t("{n} change|{n} changes", { n: total((unit) => unit.changes ?? 0) });
}
