// What lies over a document's paragraphs: the open editor, and new text whose page is still being laid out.

import { useCall } from "../lib/hooks.js";
import { html, useRef, useState } from "../lib/preact.js";
import { boxesOn, pageOf, rectOf, scaled } from "./page.js";
import { ParagraphEditor } from "./paragraph-editor.js";

const MOST_ARRIVING = 20;

/** @typedef {import("./page.js").PagedPane} PagedPane */

/** The paragraphs that were retyped after the revision on the screen. @param {PagedPane} pane @param {number} newest */
function useArrivingText(pane, newest) {
  const { revision: since = Infinity, source, outline } = pane;
  const { value, isFresh } = useCall(newest > since ? `${source.path}/diff` : null, {
    revision: newest,
    since,
    limit: MOST_ARRIVING,
  });
  /** @type {Change[]} */
  const changes = isFresh ? value.changes : [];
  return changes.flatMap(({ kind, place, after }) => {
    const box =
      kind === "text" && outline.pages.flatMap((page) => boxesOn(pane, page)).find(({ id }) => id === place?.id);
    return box && typeof after === "string" ? [{ box, text: after }] : [];
  });
}

/** @param {PagedPane} pane @param {number} newest @param {Submit | null} submit @param {number} scale @param {number[]} tops */
export function useOverlays(pane, newest, submit, scale, tops) {
  const [opened, setOpened] = useState(
    /** @type {{box: Box, siblings: Box[], revision: number, point?: object} | null} */ (null),
  );
  const [saving, setSaving] = useState(/** @type {{box: Box, text: string, until: number} | null} */ (null));
  const lastStyles = useRef(/** @type {Map<number, Fields>} */ (new Map())).current;
  const isSaving = saving !== null && saving.until > (pane.revision ?? Infinity);

  /** Others' edits may move the paragraph, or take it away. @param {Box} box */
  function styleOver({ id, size = 11 }) {
    const page = pageOf(pane, { id });
    const rect = page && rectOf(boxesOn(pane, page), id);
    if (rect) {
      const { left, top, width, height } = scaled(rect, scale);
      lastStyles.set(id, { left, top: top + tops[page.page - 1], width, minHeight: height, fontSize: size * scale });
    }
    return lastStyles.get(id);
  }

  /** @param {Box} box @param {object} [point] */
  function open(box, point) {
    const { revision, outline } = pane;
    if (!submit || !revision || !box.path || box.text === null || (isSaving && saving.box.id === box.id)) return;
    setOpened({ box, revision, point, siblings: outline.pages.flatMap((page) => boxesOn(pane, page)) });
  }

  /** @param {Box} box @returns {(byKey: boolean, saved: Promise<number | null> | null, text: string) => void} */
  const closer = (box) => async (byKey, saved, text) => {
    setOpened((current) => (current?.box === box ? null : current));
    if (byKey)
      /** @type {HTMLElement | undefined} */ (
        [...document.querySelectorAll(`.box[data-id="${box.id}"]`)].at(-1)
      )?.focus();
    if (!saved) return;
    setSaving({ box, text, until: Infinity });
    const until = (await saved) ?? 0;
    setSaving((current) => (current?.box === box ? { box, text, until } : current));
  };

  const waiting = [...useArrivingText(pane, newest), ...(isSaving ? [saving] : [])];
  const overlays = html`
    ${waiting.map(({ box, text }) => html`<div class="text-editor saving" style=${styleOver(box)}><div class="text">${text}</div></div>`)}
    ${
      opened &&
      submit &&
      html`<${ParagraphEditor} key=${opened.box.id} ...${opened} style=${styleOver(opened.box)} submit=${submit} onClose=${closer(opened.box)} />`
    }`;
  return { open, overlays };
}
