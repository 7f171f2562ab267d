import { consume, createContext } from "@lit/context";
import { type CSSResultGroup, LitElement, type TemplateResult, type nothing, unsafeCSS } from "lit";
import { state } from "lit/decorators.js";
import type { KibitzClient } from "../client";
import type { Translator } from "../i18n/translator";
import controls from "../styles/controls.css?inline";
import layout from "../styles/layout.css?inline";
import tables from "../styles/tables.css?inline";
import theme from "../styles/theme.css?inline";

export type Template = TemplateResult | typeof nothing;

/** Attributes that the user has changed, with `null` for one that is now unset. */
export type StateChange = Record<string, string | number | boolean | null>;

/** What a public element provides to the components inside it. `client` stays the same when only the token changes. */
export interface Context {
  client: KibitzClient;
  token: string | null;
  i18n: Translator;
  /** Shows the failure of a request whose own component has left the page. */
  onBackgroundError?: (error: Error) => void;
}

export const kibitzContext = createContext<Context>(Symbol("kibitz"));

const SHARED_STYLES = [theme, controls, layout, tables].map(unsafeCSS);

/** The shared styles, and these sheets after them. */
export function stylesWith(...sheets: string[]): CSSResultGroup {
  return [...SHARED_STYLES, ...sheets.map(unsafeCSS)];
}

/** The base of every element here, public or not. */
export abstract class BaseElement extends LitElement {
  static override styles = stylesWith();

  abstract context: Context;

  protected get client(): KibitzClient {
    return this.context.client;
  }

  protected get i18n(): Translator {
    return this.context.i18n;
  }

  protected get t(): Translator["t"] {
    return this.i18n.t;
  }

  /** An event for the element that rendered this one. */
  protected emit(name: string, detail?: unknown): void {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }

  /** An event that leaves the shadow roots. */
  emitPublic(name: `kibitz-${string}`, detail?: unknown): void {
    this.dispatchEvent(new CustomEvent(name, { detail, bubbles: true, composed: true }));
  }
}

/** An element that lives inside a public one. */
export abstract class Component extends BaseElement {
  @consume({ context: kibitzContext, subscribe: true }) @state() context!: Context;

  /** Changes attributes of the public element around this one, which holds all the state that is worth keeping. */
  protected change(state: StateChange): void {
    this.emitPublic("kibitz-change-request", state);
  }
}
