export interface Size {
  width: number;
  height: number;
}

export interface Point {
  x: number;
  y: number;
}

/** The pixel of an image that lies under a point of its picture, which is drawn at another size. */
export function pixelAt(point: Point, drawn: Size, image: Size): Point {
  const index = (fraction: number, count: number) => Math.max(0, Math.min(count - 1, Math.floor(fraction * count)));
  return { x: index(point.x / drawn.width, image.width), y: index(point.y / drawn.height, image.height) };
}
