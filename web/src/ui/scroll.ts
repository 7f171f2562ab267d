/** How much of a verdict must show for it to count as in view. */
const READABLE_PX = 160;

/** On a phone, scrolls so that the board and the verdict below it both show. It waits for the next rendering. */
export function scrollToBoard(root: ParentNode): void {
  requestAnimationFrame(() => {
    const [board, verdict] = [root.querySelector("kibitz-board"), root.querySelector(".verdict")];
    if (!board || !verdict) return;
    const { top, height } = verdict.getBoundingClientRect();
    const isHidden = board.getBoundingClientRect().top < 0 || top + Math.min(height, READABLE_PX) > innerHeight;
    if (isHidden) board.scrollIntoView({ block: "start" });
  });
}

/** Scrolls to the top of `element` if that is above the window, as when it has replaced a long list, or below `lowest`. */
export function scrollToTop(element: Element, lowest = Infinity): void {
  const { top } = element.getBoundingClientRect();
  if (top < 0 || top > lowest) element.scrollIntoView({ block: "start" });
}

/** Centres an item in a box that scrolls and is positioned. `scrollIntoView` would scroll the host page too. */
export function scrollWithin(box: Element | null, selector: string): void {
  const item = box?.querySelector<HTMLElement>(selector);
  if (!box || !item) return;
  const left = item.offsetLeft - (box.clientWidth - item.offsetWidth) / 2;
  box.scrollTo({ left, top: item.offsetTop - (box.clientHeight - item.offsetHeight) / 2 });
}
