// A person's edits on their way to the server: in order, exactly once, and handed back if they are refused.

import { callUntilAnswered, newKey, Refusal } from "../lib/api.js";
import { useLeaveGuard, useRerender } from "../lib/hooks.js";
import { t } from "../lib/i18n.js";
import { textOf } from "../lib/input.js";
import { html, useLayoutEffect, useState } from "../lib/preact.js";
import { toast } from "../lib/toasts.js";
import { Button } from "../lib/widgets.js";
import { errorText, locationText, noticeText } from "../lib/wording.js";

/** They outlive the screens, so that leaving one loses neither an edit nor its undo. @type {Map<string, Outbox>} */
const outboxes = new Map();
/** @type {Set<{edit: Edit, error: unknown}>} */
const refused = new Set();
/** @type {Set<() => void>} */
const watchers = new Set();

function changed() {
  for (const watcher of watchers) watcher();
}

function useChanges() {
  const rerender = useRerender();
  useLayoutEffect(() => {
    watchers.add(rerender);
    return () => watchers.delete(rerender);
  }, []);
}

class Outbox {
  unsent = 0;
  /** The newest revision that the server has acknowledged. */
  revision = 0;
  /** @type {number[]} */
  undoable = [];
  /** @type {number[]} */
  redoable = [];
  /** Own revisions that moved nothing. @type {Set<number>} */
  #inPlace = new Set();
  /** @type {Promise<unknown>} */
  last = Promise.resolve();

  /** @param {string} path */
  constructor(path) {
    this.path = path;
  }

  /** @type {Submit} */
  submit = (edit) =>
    this.#inTurn(async () => {
      // Whoever types faster than the screen updates would otherwise clash with their own last edit.
      let base = edit.base;
      while (edit.isInPlace && this.#inPlace.has(base + 1)) base++;
      try {
        const fields = { base_revision: base, calls: edit.calls, message: `Edit ${edit.location}` };
        const { status, revision } = await this.#send("edit", fields);
        if (status !== "confirmed") return revision;
        if (edit.isInPlace) this.#inPlace.add(revision);
        this.undoable.push(revision);
        this.redoable = [];
        return revision;
      } catch (error) {
        refused.add({ edit, error });
        return null;
      }
    });

  undo = () => this.#inTurn(() => this.#takeBack(this.undoable, this.redoable));
  redo = () => this.#inTurn(() => this.#takeBack(this.redoable, this.undoable));

  /** @param {number[]} from @param {number[]} to */
  async #takeBack(from, to) {
    if (!from.length) return;
    try {
      const { status, revision } = await this.#send("undo", { revision: from.at(-1) });
      from.pop();
      if (status === "confirmed") to.push(revision);
    } catch (error) {
      if (!isClash(error)) return toast(errorText(error));
      from.pop();
      toast(t("That edit cannot be taken back: somebody has changed the same place since."));
    }
  }

  /** @param {string} operation @param {Fields} fields */
  async #send(operation, fields) {
    const reply = await callUntilAnswered(`${this.path}/${operation}`, { ...fields, key: newKey() });
    this.revision = Math.max(this.revision, reply.revision);
    for (const warning of reply.warnings) toast(noticeText(warning));
    return reply;
  }

  /** @template T @param {() => Promise<T>} work */
  #inTurn(work) {
    this.unsent++;
    changed();
    const done = this.last.then(work).finally(() => {
      this.unsent--;
      changed();
    });
    this.last = done;
    return done;
  }
}

/** @param {unknown} error */
const isClash = (error) => error instanceof Refusal && error.code === "conflict";

/** Resolves when every edit made so far has had its answer. */
export const allSent = () => Promise.all([...outboxes.values()].map((outbox) => outbox.last));

/** @param {string} path */
export function useOutbox(path) {
  useChanges();
  const outbox = outboxes.get(path) ?? new Outbox(path);
  outboxes.set(path, outbox);
  return outbox;
}

/** Each stays, with what was typed, until the person has dealt with it. */
export function RefusedEdits() {
  useChanges();
  useLeaveGuard(refused.size > 0 || [...outboxes.values()].some((outbox) => outbox.unsent > 0));
  return html`<div class="refused-edits">${[...refused].map((entry) => html`<${Refused} key=${entry} entry=${entry} />`)}</div>`;
}

/** @param {{entry: {edit: Edit, error: unknown}}} props */
function Refused({ entry }) {
  const { edit, error } = entry;
  const [typed, setTyped] = useState(edit.typed ?? "");
  const canInsist = isClash(error) && edit.again;
  function settle(resend = false) {
    refused.delete(entry);
    if (resend) edit.again?.(typed);
    changed();
  }
  return html`<div class="card refused" role="alert">
    <strong>${t("Your edit to {place} was not saved", { place: locationText(edit.location) })}</strong>
    <p>${isClash(error) ? t("Somebody else changed it while you were editing.") : errorText(error)}</p>
    ${
      edit.typed &&
      html`<textarea readonly=${!edit.again} rows="2" aria-label=${t("What you typed")} value=${typed}
        onInput=${(/** @type {Event} */ event) => setTyped(textOf(event))} />`
    }
    <footer>
      <${Button} onClick=${() => settle()}>${canInsist ? t("Keep theirs") : t("Dismiss")}<//>
      ${edit.again && html`<${Button} look="primary" onClick=${() => settle(true)}>${canInsist ? t("Use mine") : t("Try again")}<//>`}
    </footer>
  </div>`;
}
