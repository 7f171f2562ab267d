import { provide } from "@lit/context";
import { type CSSResultGroup, type PropertyValues, css } from "lit";
import { property, state } from "lit/decorators.js";
import { createKibitz } from "../client";
import { Translator, pickLanguage } from "../i18n/translator";
import { BaseElement, type Context, type StateChange, kibitzContext, stylesWith } from "./component";

/** The folder that this module came from. */
const OWN_SERVER = import.meta.url.replace(/[^/]*$/, "");
const BOOLEAN_ATTRIBUTES = ["chess960", "manage", "page-keys"];

/** A size container takes no width from its content. In a float or an inline block, the host's tracks give it one. */
const INTRINSIC_WIDTH = css`
  :host {
    display: grid;
    grid-template-columns: minmax(0, 960px) minmax(0, 1fr);
    container-type: normal;
  }
  :host > div {
    grid-column: 1 / -1;
    container-type: inline-size;
  }
`;

export function publicStyles(...sheets: string[]): CSSResultGroup {
  return [stylesWith(...sheets), INTRINSIC_WIDTH];
}

/** The base of the five public elements: it turns `server`, `token` and `lang` into their components' context. */
export abstract class KibitzElement extends BaseElement {
  static override styles = publicStyles();

  @property() server: string | null = null;
  @property() token: string | null = null;
  /** `en`, `es`, `de` or `fr`. By default, the language of the page around the element. */
  @property({ reflect: true, useDefault: true }) override lang = "";
  /** `light`, `dark` or `auto`. By default, the page's own `color-scheme`. */
  @property({ reflect: true }) theme: string | null = null;

  @provide({ context: kibitzContext }) @state() context!: Context;

  /** Until then the element must not scroll the host page. */
  protected hasUserChanges = false;

  protected override createRenderRoot(): HTMLElement | DocumentFragment {
    const root = super.createRenderRoot();
    root.addEventListener("kibitz-change-request", (event) => {
      event.stopPropagation();
      this.change((event as CustomEvent<StateChange>).detail);
    });
    // The size container. Firefox would ignore the tracks of a host that is one itself.
    return root.appendChild(document.createElement("div"));
  }

  /** Templates write an empty attribute for a missing value, so it counts as unset. */
  override attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    super.attributeChangedCallback(name, old, value === "" && !BOOLEAN_ATTRIBUTES.includes(name) ? null : value);
  }

  protected override willUpdate(changed: PropertyValues): void {
    // Frameworks do the same through properties.
    for (const name of changed.keys())
      if (name !== "lang" && Reflect.get(this, name) === "") Reflect.set(this, name, null);

    if (!this.hasUpdated || changed.has("server") || changed.has("lang")) {
      const lang = pickLanguage(this.lang || this.parentElement?.closest("[lang]")?.getAttribute("lang"));
      const client = createKibitz({ server: this.server ?? OWN_SERVER, token: () => this.token, lang });
      this.context = { ...this.context, client, token: this.token, i18n: new Translator(lang) };
    } else if (changed.has("token")) {
      this.context = { ...this.context, token: this.token };
    }
  }

  /** Changes attributes on the user's behalf, and tells the page, which may keep them. */
  protected change(state: StateChange): void {
    this.hasUserChanges = true;
    Object.assign(this, state);
    this.emitPublic("kibitz-change", state);
  }
}

declare global {
  interface HTMLElementEventMap {
    "kibitz-change": CustomEvent<StateChange>;
  }
}
