import { type CSSResultGroup, LitElement, unsafeCSS } from "lit";
import { property } from "lit/decorators.js";
import type { KibitzClient } from "../client";
import type { Words } from "../language/words";
import controls from "../styles/controls.css?inline";
import layout from "../styles/layout.css?inline";
import theme from "../styles/theme.css?inline";

/** What a public element hands down to its parts. `client` stays the same when only the token changes. */
export interface Context {
  client: KibitzClient;
  token: string | null;
  words: Words;
}

const SHARED_STYLES = [theme, controls, layout].map(unsafeCSS);

/** The shared styles, and these sheets after them. */
export function stylesWith(...sheets: string[]): CSSResultGroup {
  return [...SHARED_STYLES, ...sheets.map(unsafeCSS)];
}

/** The base of every element here, public or not. */
export abstract class Part extends LitElement {
  static override styles = stylesWith();

  @property({ attribute: false }) context!: Context;

  protected get client(): KibitzClient {
    return this.context.client;
  }

  protected get words(): Words {
    return this.context.words;
  }

  protected get say(): Words["say"] {
    return this.words.say;
  }

  /** An event for the element that rendered this one. */
  protected tell(name: string, detail?: unknown): void {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }

  /** A public event, which reaches the host page. */
  announce(name: `kibitz-${string}`, detail?: unknown): void {
    this.dispatchEvent(new CustomEvent(name, { detail, bubbles: true, composed: true }));
  }
}
