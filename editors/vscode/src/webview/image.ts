// One image or frame: a picture that shows the values of the pixel under the pointer.

import { pixelAt, type Point } from "../pixel";
import type { ImageInfo } from "../protocol";
import { fill, html } from "./dom";

/** A smaller image is enlarged towards this many pixels a side. */
const SIDE = 256;

export interface Pixels {
  /** The channels of the pixel with this index, counted along the rows from the top. */
  read(index: number): Promise<string[]>;
  /** Only a frame has this, since only there a pixel is an invocation. */
  choose?: (pixel: Point) => void;
  traced?: Point;
}

export const isFrame = ({ slot }: ImageInfo) => slot.startsWith("out:");

export function imageView(image: ImageInfo, pixels: Pixels): HTMLElement {
  const { slot, name, width, height, png } = image;
  const zoom = Math.max(1, Math.floor(SIDE / Math.max(width, height)));
  const picture = html("img", { src: `data:image/png;base64,${png}`, alt: name, width: width * zoom });
  picture.draggable = false;
  const hint = pixels.choose
    ? "Point at a pixel to read it; click to trace or debug it."
    : "Point at a pixel to read it.";
  const reading = html("p", { className: "reading muted" }, hint);
  const pointer = html("div", { className: "pixel", hidden: true });
  const traced = html("div", { className: "pixel traced", hidden: true });

  function outline(mark: HTMLElement, { x, y }: Point): void {
    const percent = (part: number, whole: number) => `${(100 * part) / whole}%`;
    mark.style.left = percent(x, width);
    mark.style.top = percent(y, height);
    mark.style.width = percent(1, width);
    mark.style.height = percent(1, height);
    mark.hidden = false;
  }

  function pixelUnder({ clientX, clientY }: MouseEvent): Point {
    const drawn = picture.getBoundingClientRect();
    return pixelAt({ x: clientX - drawn.left, y: clientY - drawn.top }, drawn, image);
  }

  /** The index of the pixel under the pointer. An answer about any other is late. */
  let pointedAt: number | undefined;

  async function showValues(pixel: Point): Promise<void> {
    const index = pixel.y * width + pixel.x;
    if (index === pointedAt) return;
    pointedAt = index;
    outline(pointer, pixel);
    let text: string;
    try {
      const channels = await pixels.read(index);
      text = `x ${pixel.x}, y ${pixel.y}: ${channels.join(", ")}`;
    } catch (error) {
      text = (error as Error).message;
    }
    if (index === pointedAt) fill(reading, text);
  }

  picture.onmousemove = (event) => showValues(pixelUnder(event));
  picture.onclick = (event) => pixels.choose?.(pixelUnder(event));
  picture.onmouseleave = () => {
    pointedAt = undefined;
    pointer.hidden = true;
    fill(reading, hint);
  };
  if (pixels.traced) outline(traced, pixels.traced);

  return html(
    "details",
    { className: "image", open: true },
    html(
      "summary",
      {},
      html("code", { className: "name" }, name),
      html("span", { className: "type muted" }, `${width} × ${height}`),
      html("span", { className: "tag", title: "Its slot" }, slot),
    ),
    reading,
    html("div", { className: "picture" }, picture, traced, pointer),
  );
}
