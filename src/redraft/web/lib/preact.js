// Preact with htm's templates. A number in a `style` is pixels.

import htm from "../vendor/htm.js";
import { h } from "../vendor/preact.js";

export * from "../vendor/hooks.js";
export { render } from "../vendor/preact.js";

const inPixels = (style) =>
  Object.fromEntries(
    Object.entries(style).map(([name, value]) => [name, typeof value === "number" ? `${value}px` : value]),
  );

export const html = htm.bind((type, props, ...children) =>
  h(type, typeof type === "string" && props?.style ? { ...props, style: inPixels(props.style) } : props, ...children),
);
