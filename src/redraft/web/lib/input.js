// Keys and pointers.

/** Safari ends a composition before its last key arrives, and only the legacy code tells. @param {KeyboardEvent} event */
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

/** The key as "Enter", "b" or "Mod+b". Mod is Ctrl or ⌘; Ctrl with Alt is AltGr, and types. @param {KeyboardEvent} event */
export function chord(event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  return (event.ctrlKey || event.metaKey) && !event.altKey ? `Mod+${key}` : key;
}

/** @param {Event} event */
export const textOf = (event) => /** @type {HTMLInputElement} */ (event.currentTarget).value;

/** Whether keys go into text, and so are no shortcuts. @param {Event} event */
export const isTyping = (event) =>
  event.target instanceof Element && event.target.matches(":read-write, select, dialog *");

/** @type {Record<string, [number, number] | undefined>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Follows a pointer until it lets go. @param {(event: PointerEvent) => void} onMove */
export function drag(onMove, onEnd = (/** @type {boolean} */ _isDropped) => {}) {
  const ended = new AbortController();
  addEventListener("pointermove", onMove, { signal: ended.signal });
  for (const type of ["pointerup", "pointercancel"]) {
    const end = () => {
      ended.abort();
      onEnd(type === "pointerup");
    };
    addEventListener(type, end, { signal: ended.signal });
  }
}

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
