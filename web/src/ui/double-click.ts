/** The usual limits of a double click. */
const MAX_MS = 500;
const MAX_PX = 4;

let previous: { event: MouseEvent; label?: string | null } | undefined;

/** Not every browser counts clicks in `detail`, so one that finds another button under a pointer at rest counts too. */
function isSecondClick(event: MouseEvent): boolean {
  const first = previous;
  const label = (event.composedPath()[0] as Node).textContent;
  previous = { event, label };
  // A key's click has no count and no place.
  if (event.detail !== 1 || !first) return event.detail > 1;
  const distance = Math.hypot(event.clientX - first.event.clientX, event.clientY - first.event.clientY);
  return label !== first.label && distance <= MAX_PX && event.timeStamp - first.event.timeStamp < MAX_MS;
}

/** A click listener for a row whose buttons change when one is pressed: a double click's second half would hit another. */
export const ignoreDoubleClick = {
  capture: true,
  handleEvent(event: MouseEvent): void {
    if (!isSecondClick(event)) return;
    event.stopPropagation();
    event.preventDefault();
  },
};
