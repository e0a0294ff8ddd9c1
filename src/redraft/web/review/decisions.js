// Ready, Reopen, Discard, Merge and Revert, each with the question that it asks first.

import { call, newKey } from "../lib/api.js";
import { t } from "../lib/i18n.js";
import { Icon } from "../lib/icons.js";
import { textOf } from "../lib/input.js";
import { html, useRef, useState } from "../lib/preact.js";
import { Button, Dialog } from "../lib/widgets.js";
import { refusalText } from "../lib/wording.js";
import { allSent } from "./edits.js";
import { MergeDialog } from "./merge-dialog.js";

/** @typedef {{operation: string, title: string, text: string, action: string, look?: string, field?: [string, string]}} Question */

/** @type {Record<string, Question | undefined>} */
const QUESTIONS = {
  ready: {
    operation: "ready",
    title: t("Mark this draft ready?"),
    text: t("It is frozen for review. Nobody can edit it until it is reopened."),
    action: t("Mark ready"),
    field: ["summary", t("Summary for the reviewer")],
  },
  reopen: {
    operation: "reopen",
    title: t("Send this back for more work?"),
    text: t("Its author gets your message and the open comments. Trunk does not change."),
    action: t("Reopen"),
    field: ["message", t("What should change?")],
  },
  edit: {
    operation: "reopen",
    title: t("Reopen to edit?"),
    text: t("This draft is frozen for review. Reopen it to make your edits, then mark it ready again."),
    action: t("Reopen and edit"),
  },
  discard: {
    operation: "discard",
    title: t("Discard this draft?"),
    text: t("Its changes will never reach trunk. This cannot be undone."),
    action: t("Discard"),
    look: "destructive",
    field: ["message", t("Reason (optional)")],
  },
  revert: {
    operation: "revert",
    title: t("Revert this merge?"),
    text: t(
      "You get a new draft that takes these changes back and keeps later work. Trunk changes only when that is merged.",
    ),
    action: t("Revert"),
  },
};

/**
 * @param {{worktree: Worktree, preview: {value?: Preview, isFresh: boolean}, dialog: string,
 *   setDialog: (name: string) => void, refresh: () => void, onReopenedToEdit: () => void}} props
 */
export function Decisions({ worktree, preview, dialog, setDialog, refresh, onReopenedToEdit }) {
  const { state, units } = worktree;
  const [write, merge] = [refusalText(worktree.refusals.write), refusalText(worktree.refusals.merge)];
  const previews = preview.value?.units ?? [];
  const conflicts = previews.flatMap((unit) => unit.conflicts).length;
  const isBlocked = conflicts > 0 && previews.every((unit) => unit.conflicts.length);
  const undecided = conflicts
    ? t("Decide {n} conflict before merging.|Decide {n} conflicts before merging.", { n: conflicts })
    : "";
  const mergeRefusal = merge ?? (isBlocked ? undecided : "");
  const reason = { draft: write, ready: merge ?? undecided, merged: merge, discarded: "" }[state];
  const hasLanded = units.some((unit) => unit.result && unit.result !== "unchanged");

  const button = (/** @type {string} */ name, /** @type {string} */ label, refusal = "", look = "") =>
    html`<${Button} look=${look} refusal=${refusal} onClick=${() => setDialog(name)}>${label}<//>`;

  /** @param {{worktree: Worktree}} reply */
  function onDecided(reply) {
    if (dialog === "edit") onReopenedToEdit();
    if (reply.worktree.id !== worktree.id) location.hash = `#/worktrees/${reply.worktree.id}`;
    refresh();
  }

  const shared = { worktree, onDecided, onClose: () => setDialog("") };
  return html`<div class="decisions">
    <div class="buttons">
      ${(state === "draft" || state === "ready") && button("discard", t("Discard"), write, "quiet")}
      ${hasLanded && button("revert", t("Revert"), merge)}
      ${state === "draft" && button("ready", t("Mark ready"), write, "primary")}
      ${state === "ready" && button("reopen", t("Reopen"), write)}
      ${state === "ready" && button("merge", t("Merge"), mergeRefusal, "primary")}
    </div>
    ${reason && html`<p class="muted"><${Icon} name="lock" />${reason}</p>`}
    ${dialog === "merge" && html`<${MergeDialog} preview=${preview} ...${shared} />`}
    ${QUESTIONS[dialog] && html`<${Ask} key=${dialog} question=${QUESTIONS[dialog]} ...${shared} />`}
  </div>`;
}

/** @param {{question: Question, worktree: Worktree, onDecided: (reply: any) => void, onClose: () => void}} props */
function Ask({ question: { operation, title, text, action, look, field }, worktree, onDecided, onClose }) {
  const [answer, setAnswer] = useState(operation === "ready" ? worktree.summary : "");
  const key = useRef(newKey()).current;
  const fields = field ? { [field[0]]: answer } : operation === "revert" ? { key } : {};
  const confirm = () => allSent().then(() => call(`worktrees/${worktree.id}/${operation}`, fields).then(onDecided));
  return html`<${Dialog} ...${{ title, action, look, onClose }} onConfirm=${confirm}>
    <p>${text}</p>
    ${
      field &&
      html`<label>${field[1]}
        <textarea rows="3" maxlength="20000" value=${answer} onInput=${(/** @type {Event} */ event) => setAnswer(textOf(event))} />
      </label>`
    }
  <//>`;
}
