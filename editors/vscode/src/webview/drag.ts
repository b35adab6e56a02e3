// Panning by the mouse.

/** A pointer that moves less than this many pixels while pressed makes a click. */
const SLACK = 4;

/** Scrolls `area` while it is dragged. The click that ends a drag reaches nothing inside it. */
export function panOnDrag(area: HTMLElement): void {
  let travelled = 0;
  area.onmousedown = () => {
    travelled = 0;
  };
  area.onmousemove = ({ buttons, movementX, movementY }) => {
    if (buttons !== 1) return;
    travelled += Math.hypot(movementX, movementY);
    area.scrollBy(-movementX, -movementY);
  };
  const ignoreAfterDrag = (event: MouseEvent) => {
    if (travelled >= SLACK) event.stopPropagation();
    travelled = 0;
  };
  area.addEventListener("click", ignoreAfterDrag, { capture: true });
}
