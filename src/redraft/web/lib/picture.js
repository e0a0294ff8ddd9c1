// A drawn piece on the screen: its SVG as an image, which can run nothing and load nothing, under a canvas with its text.

import { liftText, overlap, paintRun } from "./glyphs.js";
import { useElement } from "./hooks.js";
import { html, useLayoutEffect } from "./preact.js";

/** `width` and `height` are points. `image` keeps it decoded. Whoever is done with it revokes its `url`.
 * @typedef {Awaited<ReturnType<typeof prepare>>} Prepared */

/** @param {string} svg @param {number} width @param {number} height */
export async function prepare(svg, width, height) {
  const { rest, runs } = liftText(svg);
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([rest], { type: "image/svg+xml" }));
  await image.decode();
  return { svg, width, height, runs, image, url: image.src };
}

/** `scale` is pixels to a point. `part` is the pixels that show, if not all. @param {{picture: Prepared, scale: number, part?: Rect}} props */
export function Picture({ picture, scale, part }) {
  const whole = { left: 0, top: 0, width: picture.width * scale, height: picture.height * scale };
  const { left, top, width, height } = part ?? whole;
  const canvas = /** @type {{current: HTMLCanvasElement}} */ (useElement());
  const density = devicePixelRatio;

  useLayoutEffect(() => {
    const sight = {
      left: left / scale,
      top: top / scale,
      right: (left + width) / scale,
      bottom: (top + height) / scale,
    };
    const runs = picture.runs.filter((run) => overlap(run.bounds, sight));
    const [across, down] = [width, height].map((pixels) => (runs.length ? Math.ceil(pixels * density) : 0));
    const element = Object.assign(canvas.current, { width: across, height: down });
    Object.assign(element.style, { width: `${across / density}px`, height: `${down / density}px` });
    const context = /** @type {CanvasRenderingContext2D} */ (element.getContext("2d"));
    context.setTransform(scale * density, 0, 0, scale * density, -left * density, -top * density);
    for (const run of runs) paintRun(context, run);
  }, [picture, scale, density, left, top, width, height]);

  return html`<span class="drawn" style=${{ width, height }}>
    <img src=${picture.url} alt="" draggable=${false} style=${{ ...whole, left: -left, top: -top }} />
    <canvas ref=${canvas} />
  </span>`;
}
