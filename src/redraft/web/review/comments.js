// Comment threads, each on a cell, paragraph or shape, or on the whole file.

import { call, newKey } from "../lib/api.js";
import { useRerender } from "../lib/hooks.js";
import { t } from "../lib/i18n.js";
import { chord, isComposing, textOf } from "../lib/input.js";
import { html, useRef } from "../lib/preact.js";
import { reported } from "../lib/toasts.js";
import { Avatar, Button, Empty, Time } from "../lib/widgets.js";
import { locationText } from "../lib/wording.js";

/** What is half written outlasts a look at another panel. @type {Map<string, string>} */
const unsent = new Map();

/** @typedef {{live: import("./live.js").Live, onJump: (focus: Focus) => void}} Props */

/** @param {Props} props @returns {import("./workbench.js").Panel} */
export const commentsPanel = ({ live, onJump }) => ({
  id: "comments",
  label: t("Comments"),
  count: live.threads.filter((thread) => !thread.resolved_by).length,
  content: html`<${Comments} live=${live} onJump=${onJump} />`,
});

/** @param {Props} props */
function Comments({ live: { path, threads, picked, revision }, onJump }) {
  const label = picked
    ? t("Comment on {place}", { place: locationText(picked.location) })
    : t("Comment on the whole file");
  const start = (/** @type {string} */ text) =>
    call(`${path}/add-comment`, { text, at: picked?.place, revision, key: newKey() });
  const openFirst = threads.toSorted((a, b) => Number(Boolean(a.resolved_by)) - Number(Boolean(b.resolved_by)));
  return html`
    <div class="new-thread"><${Composer} id=${path} label=${label} action=${t("Comment")} isProminent onSend=${start} /></div>
    ${
      !threads.length &&
      html`<${Empty} icon="comment" title=${t("No comments yet")}>
        ${t("Select a cell, paragraph or shape to comment on it. The agent gets open comments with your decision.")}
      <//>`
    }
    ${openFirst.map((thread) => html`<${ThreadCard} key=${thread.id} thread=${thread} onJump=${onJump} />`)}`;
}

/** @param {{thread: Thread, onJump: (focus: Focus) => void}} props */
function ThreadCard({ thread: { id, location, place, gone, comments, resolved_by }, onJump }) {
  const answer = (/** @type {Fields} */ fields) => call("answer-comment", { thread: id, ...fields });
  const where = location ? locationText(location) : t("Whole file");
  return html`<article class="card thread ${resolved_by ? "resolved" : ""}">
    <header>
      ${place ? html`<button type="button" class="link" onClick=${() => onJump({ id, place })}>${where}</button>` : html`<strong>${where}</strong>`}
      ${gone && html`<span class="badge">${t("Deleted")}</span>`}
      <${Button} look="quiet" onClick=${() => reported(answer({ resolved: !resolved_by }))}>
        ${resolved_by ? t("Open again") : t("Resolve")}
      <//>
    </header>
    ${comments.map(
      ({ author, text, time }) => html`<div class="remark">
        <${Avatar} name=${author} />
        <div><strong>${author}</strong> <span class="muted"><${Time} time=${time} /></span><p>${text}</p></div>
      </div>`,
    )}
    ${
      resolved_by
        ? html`<p class="muted">${t("Resolved by {name}", { name: resolved_by })}</p>`
        : html`<${Composer} id=${id} label=${t("Reply")} action=${t("Send")} onSend=${(/** @type {string} */ text) => answer({ text })} />`
    }
  </article>`;
}

/** @param {{id: string, label: string, action: string, isProminent?: boolean, onSend: (text: string) => Promise<unknown>}} props */
function Composer({ id, label, action, isProminent, onSend }) {
  const rerender = useRerender();
  const text = unsent.get(id) ?? "";
  const setText = (/** @type {string} */ next) => {
    unsent.set(id, next);
    rerender();
  };
  const isSending = useRef(false);
  async function send() {
    if (!text.trim() || isSending.current) return;
    isSending.current = true;
    if (await reported(onSend(text.trim()))) setText("");
    isSending.current = false;
  }
  const onKeyDown = (/** @type {KeyboardEvent} */ event) =>
    chord(event) === "Mod+Enter" && !isComposing(event) && send();
  return html`<div class="composer">
    <label>
      <span class=${isProminent ? "" : "unseen"}>${label}</span>
      <textarea rows=${isProminent || text ? 2 : 1} placeholder=${isProminent ? "" : label} value=${text} maxlength="20000"
        onInput=${(/** @type {Event} */ event) => setText(textOf(event))} onKeyDown=${onKeyDown} />
    </label>
    ${text.trim() && html`<${Button} look="primary" onClick=${send}>${action}<//>`}
  </div>`;
}
