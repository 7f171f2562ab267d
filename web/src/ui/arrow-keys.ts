import type { ReactiveController } from "lit";
import type { BaseElement } from "./component";

/** By how many plies a key or a button moves. */
export type StepHandler = (plies: number) => void;

const PLIES: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

export function clampPly(ply: number | null, length: number): number {
  return Math.min(Math.max(Math.trunc(ply ?? 0) || 0, 0), length);
}

function usesKeys(target?: EventTarget): boolean {
  if (!(target instanceof HTMLElement)) return false;
  return target.isContentEditable || target.matches("select, textarea, input:not(.typed:placeholder-shown), dialog *");
}

/** Steps with the arrow keys while the focus is in `host`, or anywhere in the page if the page has asked for that. */
export class ArrowKeys implements ReactiveController {
  constructor(
    private readonly host: BaseElement & { pageKeys: boolean },
    private readonly step: StepHandler,
  ) {
    host.addController(this);
    host.addEventListener("keydown", this.pressed);
    // Safari does not focus a button that is clicked.
    host.addEventListener("click", () => host.matches(":focus-within") || host.focus({ preventScroll: true }));
  }

  hostConnected(): void {
    if (!this.host.hasAttribute("tabindex")) this.host.tabIndex = -1;
    document.addEventListener("keydown", this.pressedInPage);
  }

  hostDisconnected(): void {
    document.removeEventListener("keydown", this.pressedInPage);
  }

  private readonly pressedInPage = (event: KeyboardEvent): void => {
    if (this.host.pageKeys) this.pressed(event);
  };

  private readonly pressed = (event: KeyboardEvent): void => {
    const plies = PLIES[event.key];
    const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (!plies || isModified || event.defaultPrevented || usesKeys(event.composedPath()[0])) return;
    event.preventDefault();
    this.step(plies);
  };
}
