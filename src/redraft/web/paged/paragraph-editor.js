// A paragraph being edited where it lies. Each key changes the letters, which are then drawn again; only an input
// method writes to the page itself, until its composition ends.

import { useElement, useLatest, useLeaveGuard } from "../lib/hooks.js";
import { t } from "../lib/i18n.js";
import { chord, isComposing } from "../lib/input.js";
import { html, useLayoutEffect, useRef } from "../lib/preact.js";
import { Button } from "../lib/widgets.js";
import { BREAK, lettersOf, paragraphCalls, paragraphsOf, runsOf, textOfLetters } from "./letters.js";

/** @typedef {import("./letters.js").Letter} Letter */
/** `boxes` are the paragraphs that the letters came from. @typedef {{boxes: Box[], letters: Letter[], start: number, end: number}} Text */

/** @param {HTMLElement} root @param {Text} text */
function draw(root, { letters, start, end }) {
  const lines = paragraphsOf(letters).map((paragraph) => {
    const line = document.createElement("div");
    for (const run of runsOf(paragraph, ({ bold, italic }) => `${!bold}${!italic}`)) {
      const span = line.appendChild(document.createElement("span"));
      span.className = `${run.first.bold ? "bold" : ""} ${run.first.italic ? "italic" : ""}`;
      span.textContent = textOfLetters(paragraph.slice(run.start, run.end));
    }
    line.append(document.createElement("br"));
    return line;
  });
  root.replaceChildren(...lines);
  getSelection()?.setBaseAndExtent(...pointAt(root, start), ...pointAt(root, end));
}

/** @param {HTMLElement} root @param {number} offset @returns {[Node, number]} */
function pointAt(root, offset) {
  let left = offset;
  for (const line of root.children) {
    for (const span of line.querySelectorAll("span")) {
      const letters = [...span.textContent];
      if (left <= letters.length) return [span.childNodes[0], letters.slice(0, left).join("").length];
      left -= letters.length;
    }
    if (left === 0) return [line, 0];
    left--;
  }
  return [root, root.children.length];
}

/** @param {HTMLElement} root @param {AbstractRange} range */
function offsetsOf(root, range) {
  /** @param {Node} node @param {number} offset */
  const at = (node, offset) => {
    const before = new Range();
    before.setStart(root, 0);
    before.setEnd(node, offset);
    const line =
      node === root
        ? Math.min(offset, root.children.length - 1)
        : [...root.children].findIndex((each) => each.contains(node));
    return [...before.toString()].length + Math.max(line, 0);
  };
  return { start: at(range.startContainer, range.startOffset), end: at(range.endContainer, range.endOffset) };
}

/**
 * Saves when it is left. `siblings` and `revision` are those of the moment that it opened.
 * @param {{box: Box, siblings: Box[], revision: number, point?: {x: number, y: number}, style: Fields, submit: Submit,
 *   onClose: (byKey: boolean, saved: Promise<unknown> | null, text: string) => void}} props
 */
export function ParagraphEditor({ box, siblings, revision, point, style, submit, onClose }) {
  const root = useElement();
  const held = useRef({
    text: /** @type {Text} */ ({ boxes: [box], letters: lettersOf(box), start: 0, end: 0 }),
    undone: /** @type {Text[]} */ ([]),
    done: /** @type {Text[]} */ ([]),
    nextFormats: /** @type {import("./letters.js").Formats} */ ({}),
    isClosed: false,
  }).current;
  const latest = useLatest(onClose);
  useLeaveGuard(true);

  /** @param {AbstractRange} [range] */
  function read(range = getSelection()?.getRangeAt(0)) {
    if (range && root.current.contains(range.startContainer))
      held.text = { ...held.text, ...offsetsOf(root.current, range) };
    return held.text;
  }

  /** @param {Partial<Text>} changed */
  function change(changed) {
    held.done.push(held.text);
    held.undone = [];
    held.text = { ...held.text, ...changed };
    draw(root.current, held.text);
  }

  /** @param {Text[]} from @param {Text[]} to */
  function travel(from, to) {
    if (!from.length) return;
    to.push(held.text);
    held.text = /** @type {Text} */ (from.pop());
    draw(root.current, held.text);
  }

  /** @param {string} inserted */
  function replace(inserted) {
    const { letters, start, end } = held.text;
    const model = (start < end ? letters[start] : letters[start - 1]) ?? letters[0];
    const chosen = { ...model?.chosen, ...held.nextFormats };
    const style = { ...model, ...chosen, chosen: Object.keys(chosen).length ? chosen : undefined };
    const added = [...inserted.replace(/\r\n?|\n/g, BREAK)].map((text) => ({ ...style, text }));
    held.nextFormats = {};
    change({
      letters: [...letters.slice(0, start), ...added, ...letters.slice(end)],
      start: start + added.length,
      end: start + added.length,
    });
  }

  /** @param {"bold" | "italic"} name */
  function toggle(name) {
    const { letters, start, end } = read();
    if (start === end) {
      held.nextFormats[name] = !(held.nextFormats[name] ?? letters[start - 1]?.[name]);
      return;
    }
    const format = { [name]: !letters.slice(start, end).every((letter) => letter[name] || letter.text === BREAK) };
    const set = (/** @type {Letter} */ letter) => ({ ...letter, ...format, chosen: { ...letter.chosen, ...format } });
    change({ letters: letters.map((letter, index) => (index >= start && index < end ? set(letter) : letter)) });
  }

  /** Backspace at the start, or Delete at the end, takes in the neighbour. Says whether it was such a key. @param {string} key */
  function join(key) {
    const { boxes, letters, start, end } = read();
    if (key === "Backspace" && end === 0) {
      const previous = siblings.find((each) => each.id === boxes[0].previous);
      const added = previous ? lettersOf(previous) : [];
      if (previous)
        change({
          boxes: [previous, ...boxes],
          letters: [...added, ...letters],
          start: added.length,
          end: added.length,
        });
    } else if (key === "Delete" && start === letters.length) {
      const next = siblings.find((each) => each.previous === boxes.at(-1)?.id);
      if (next) change({ boxes: [...boxes, next], letters: [...letters, ...lettersOf(next)] });
    } else {
      return false;
    }
    return true;
  }

  function close(byKey = false) {
    if (held.isClosed) return;
    held.isClosed = true;
    const { boxes, letters } = held.text;
    const calls = paragraphCalls(boxes, letters);
    const typed = textOfLetters(letters, "\n");

    latest.current(
      byKey,
      calls.length ? submit({ base: revision, calls, location: box.location, typed }) : null,
      typed,
    );
  }

  /** @param {InputEvent} event */
  function onBeforeInput(event) {
    const { inputType: type } = event;
    if (type.includes("Composition")) return;
    event.preventDefault();
    if (type === "formatBold" || type === "formatItalic") return toggle(type === "formatBold" ? "bold" : "italic");
    if (!/^(insert|delete)/.test(type) || /Dr(ag|op)$/.test(type)) return;
    read(event.getTargetRanges()[0]);
    const isBreak = type === "insertParagraph" || type === "insertLineBreak";
    replace(isBreak ? "\n" : (event.data ?? event.dataTransfer?.getData("text/plain") ?? ""));
  }

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    if (isComposing(event)) return;
    const redo = () => travel(held.undone, held.done);
    /** @type {(() => void) | undefined} */
    const action = {
      Escape: () => close(true),
      "Mod+Enter": () => close(true),
      "Mod+s": () => close(true),
      "Mod+b": () => toggle("bold"),
      "Mod+i": () => toggle("italic"),
      "Mod+z": event.shiftKey ? redo : () => travel(held.done, held.undone),
      "Mod+y": redo,
    }[chord(event)];
    action?.();
    if (!action && !join(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
  }

  useLayoutEffect(() => {
    const { length } = held.text.letters;
    root.current.focus({ preventScroll: true });
    draw(root.current, Object.assign(held.text, { start: length, end: length }));
    const caret = point && document.caretPositionFromPoint?.(point.x, point.y);
    if (caret && root.current.contains(caret.offsetNode)) getSelection()?.collapse(caret.offsetNode, caret.offset);
    return () => close();
  }, []);

  /** @param {FocusEvent} event */
  function onFocusOut({ currentTarget, relatedTarget }) {
    const isInside = /** @type {Node} */ (currentTarget).contains(/** @type {Node | null} */ (relatedTarget));
    if (!isInside && document.hasFocus()) close();
  }

  return html`<div class="text-editor" style=${style} onfocusout=${onFocusOut}>
    <div class="text" ref=${root} contenteditable="true" role="textbox" aria-multiline="true" aria-label=${t("Paragraph text")}
      onbeforeinput=${onBeforeInput} onKeyDown=${onKeyDown} oncompositionstart=${() => read()}
      oncompositionend=${(/** @type {CompositionEvent} */ event) => replace(event.data)} />
    <div class="editor-tools">
      <${Button} look="quiet" keepsFocus icon="bold" label=${t("Bold")} onClick=${() => toggle("bold")} />
      <${Button} look="quiet" keepsFocus icon="italic" label=${t("Italic")} onClick=${() => toggle("italic")} />
      <${Button} look="quiet" keepsFocus icon="check" onClick=${() => close(true)}>${t("Save")}<//>
    </div>
  </div>`;
}
