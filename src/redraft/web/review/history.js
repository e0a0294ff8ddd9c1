// A Unit's revisions: who made each, and who approved it.

import { useCall } from "../lib/hooks.js";
import { t } from "../lib/i18n.js";
import { html, useState } from "../lib/preact.js";
import { Button, Pending, Time } from "../lib/widgets.js";
import { messageText } from "../lib/wording.js";

const PAGE = 50;

/** @param {{path: string, head: number, chosen: number, onChoose: (revision: number) => void}} props */
export function History({ path, head, chosen, onChoose }) {
  const [limit, setLimit] = useState(PAGE);
  const { value, error } = useCall(`${path}/history`, { limit }, head);
  if (!value) return html`<${Pending} error=${error} />`;
  return html`
    <ul class="entries">
      ${value.revisions.map(
        (
          /** @type {Revision} */ { revision, author, message, time, worktree, approver },
        ) => html`<li key=${revision} class="revision">
          <button type="button" class="entry" aria-current=${revision === chosen} onClick=${() => onChoose(revision)}>
            <span class="heading"><strong>${t("Version {n}", { n: revision })}</strong><span class="muted"><${Time} time=${time} /></span></span>
            ${message && html`<span class="words">${messageText(message)}</span>`}
            <span class="muted">${approver ? t("{author}, approved by {approver}", { author, approver }) : author}</span>
          </button>
          ${worktree && html`<a class="link" href="#/worktrees/${worktree}">${t("See the review")}</a>`}
        </li>`,
      )}
    </ul>
    ${value.more && html`<${Button} look="quiet wide" onClick=${() => setLimit(limit + PAGE)}>${t("Show more")}<//>`}`;
}
