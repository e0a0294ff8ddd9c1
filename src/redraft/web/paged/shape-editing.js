// Moving, resizing and retyping the shapes of a slide, by pointer or by keyboard.

import { useElement, useLatest, useLeaveGuard } from "../lib/hooks.js";
import { t } from "../lib/i18n.js";
import { ARROWS, chord, drag, isComposing } from "../lib/input.js";
import { html, useLayoutEffect, useRef, useState } from "../lib/preact.js";
import { scaled } from "./page.js";

const LEAST_DRAG_PIXELS = 3;
const LEAST_SIDE_POINTS = 4;
const NUDGE_POINTS = 4;
/** Which edges each handle moves: -1 the left or top, 1 the right or bottom. */
const HANDLES = [-1, 0, 1].flatMap((y) => [-1, 0, 1].map((x) => [x, y])).filter(([x, y]) => x || y);

/** @param {Rect} rect @param {number[] | null} handle none moves the whole @param {number} dx @param {number} dy @returns {Rect} */
function dragged({ left, top, width, height }, handle, dx, dy) {
  if (!handle) return { left: left + dx, top: top + dy, width, height };
  const [x, y] = handle;
  const wide = x ? Math.max(LEAST_SIDE_POINTS, width + x * dx) : width;
  const tall = y ? Math.max(LEAST_SIDE_POINTS, height + y * dy) : height;
  return {
    left: x < 0 ? left + width - wide : left,
    top: y < 0 ? top + height - tall : top,
    width: wide,
    height: tall,
  };
}

/** @param {Box | undefined} box the selected one @param {number} scale @param {number} revision @param {Submit | null} submit */
export function useShapeEditing(box, scale, revision, submit) {
  const [moved, setMoved] = useState(/** @type {{id: number, rect: Rect, until: number} | null} */ (null));
  const [typing, setTyping] = useState(/** @type {{box: Box, revision: number} | null} */ (null));
  const rectOf = (/** @type {Box} */ each) => (moved?.id === each.id && moved.until > revision ? moved.rect : each);

  /** @param {Box} shape @param {Rect} from @param {Rect} rect */
  async function place(shape, from, rect) {
    const { left, top, width, height } = rect;
    /** @type {Step[]} */
    const steps = [
      ...(left === from.left && top === from.top ? [] : [{ method: "move_to", args: [left, top] }]),
      ...(width === from.width && height === from.height ? [] : [{ method: "resize", args: [width, height] }]),
    ];
    setMoved({ id: shape.id, rect, until: Infinity });
    const calls = steps.map((step) => [...(shape.path ?? []), step]);
    const until = (await submit?.({ base: revision, calls, location: shape.location, isInPlace: true })) ?? 0;
    setMoved((current) => (current?.rect === rect ? { ...current, until } : current));
  }

  /** @param {Box} shape @param {PointerEvent} press @param {number[] | null} handle */
  function startDrag(shape, press, handle) {
    const from = rectOf(shape);
    let rect = from;
    /** @param {PointerEvent} event */
    function onMove({ clientX, clientY }) {
      const [dx, dy] = [clientX - press.clientX, clientY - press.clientY];
      if (rect === from && Math.hypot(dx, dy) < LEAST_DRAG_PIXELS) return;
      rect = dragged(from, handle, Math.round(dx / scale), Math.round(dy / scale));
      setMoved({ id: shape.id, rect, until: Infinity });
    }
    if (press.button !== 0) return;
    drag(onMove, (isDropped) => rect !== from && (isDropped ? place(shape, from, rect) : setMoved(null)));
  }

  const type = (/** @type {Box} */ shape) => shape.text !== null && setTyping({ box: shape, revision });

  /** @param {Box} shape @returns {Fields} */
  const boxProps = (shape) =>
    submit && shape.path
      ? {
          onPointerDown: (/** @type {PointerEvent} */ event) => startDrag(shape, event, null),
          onDblClick: () => type(shape),
          onKeyDown(/** @type {KeyboardEvent} */ event) {
            const [x, y] = ARROWS[event.key] ?? [0, 0];
            const from = rectOf(shape);
            if (x || y)
              place(
                shape,
                from,
                dragged(from, event.shiftKey ? [Math.abs(x), Math.abs(y)] : null, x * NUDGE_POINTS, y * NUDGE_POINTS),
              );
            else if (event.key === "Enter" || event.key === "F2") type(shape);
            else return;
            event.preventDefault();
          },
        }
      : {};

  const overlay = html`
    ${
      submit &&
      box?.path &&
      !typing &&
      html`<div class="frame" style=${scaled(rectOf(box), scale)}>
        ${HANDLES.map(
          ([x, y]) => html`<i class="handle x${x} y${y}" style=${{ left: `${50 + 50 * x}%`, top: `${50 + 50 * y}%` }}
            onMouseDown=${(/** @type {Event} */ event) => event.preventDefault()}
            onPointerDown=${(/** @type {PointerEvent} */ event) => startDrag(box, event, [x, y])} />`,
        )}
      </div>`
    }
    ${submit && typing && html`<${ShapeText} key=${typing.box.id} ...${typing} scale=${scale} submit=${submit} onClose=${() => setTyping(null)} />`}`;
  return { boxProps, overlay };
}

/** Saves when it is left. @param {{box: Box, revision: number, scale: number, submit: Submit, onClose: () => void}} props */
function ShapeText({ box, revision, scale, submit, onClose }) {
  const field = /** @type {{current: HTMLTextAreaElement}} */ (useElement());
  const isClosed = useRef(false);
  const latest = useLatest(onClose);
  // A line break inside a paragraph is a vertical tab, which a text field shows as nothing.
  const original = (box.text ?? "").replaceAll("\v", "↵");
  useLeaveGuard(true);

  function close(typed = field.current.value) {
    if (isClosed.current) return;
    isClosed.current = true;
    const text = box.text?.includes("\v") ? typed.replaceAll("↵", "\v") : typed;
    const calls = [[...(box.path ?? []), { method: "set_text", args: [text] }]];
    if (typed !== original) submit({ base: revision, calls, location: box.location, typed });
    latest.current();
  }

  useLayoutEffect(() => {
    const element = field.current;
    element.value = original;
    element.focus();
    return () => close(element.value);
  }, []);

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    if (isComposing(event) || !["Escape", "Mod+Enter", "Mod+s"].includes(chord(event))) return;
    event.preventDefault();
    /** @type {HTMLElement | null | undefined} */ (
      field.current.closest(".page")?.querySelector(`[data-id="${box.id}"]`)
    )?.focus();
    close();
  }

  const style = { ...scaled(box, scale), fontSize: Math.max(13, (box.size ?? 18) * scale) };
  return html`<textarea class="shape-text" ref=${field} style=${style} aria-label=${t("Shape text")} onKeyDown=${onKeyDown}
    onBlur=${() => document.hasFocus() && close()} />`;
}
