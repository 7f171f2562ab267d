// Everything is built from nodes, so that no text is ever read as markup.
export type Child = Node | string | false | null | undefined;

function present(children: Child[]): (Node | string)[] {
  return children.filter((child): child is Node | string => Boolean(child));
}

export function el<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]> | string = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  element.append(...present(children));
  return element;
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...present(children));
}

export function button(text: string, onclick: () => void, className = ""): HTMLButtonElement {
  return el("button", { type: "button", className, onclick }, text);
}

export function form(onSubmit: () => void, className: string, ...children: Child[]): HTMLFormElement {
  const onsubmit = (event: Event): void => {
    event.preventDefault();
    onSubmit();
  };
  return el("form", { className, onsubmit }, ...children);
}

export function card(title: string, ...children: Child[]): HTMLElement {
  return el("section", { className: "card", ariaLabel: title }, el("h2", {}, title), ...children);
}

export function table(head: string[], rows: Child[][]): HTMLTableElement {
  const row = (tag: "th" | "td", cells: Child[]): Node => el("tr", {}, ...cells.map((cell) => el(tag, {}, cell)));
  return el("table", {}, el("thead", {}, row("th", head)), el("tbody", {}, ...rows.map((cells) => row("td", cells))));
}

/** Runs one piece of work at a time, dropping the one before, and shows its failure. */
export class Errand {
  readonly alert = el("p", { className: "alert", role: "alert" });
  private running = new AbortController();

  start(work: (signal: AbortSignal) => Promise<void>): void {
    this.cancel();
    const { signal } = this.running;
    work(signal).catch((error: unknown) => {
      if (!signal.aborted) this.alert.textContent = error instanceof Error ? error.message : String(error);
    });
  }

  cancel(): void {
    this.running.abort();
    this.running = new AbortController();
    this.alert.textContent = "";
  }
}
