import type { PropertyValues } from "lit";
import { property } from "lit/decorators.js";
import { createKibitz } from "../client";
import { Words, pickLanguage } from "../language/words";
import { Part } from "./part";

/** Attributes that the user has changed, with `null` for one that is now unset. */
export type StateChange = Record<string, string | number | boolean | null>;

/** The folder that this module came from. */
const OWN_SERVER = import.meta.url.replace(/[^/]*$/, "");

/** The base of the five public elements: it turns `server`, `token` and `lang` into their parts' context. */
export abstract class KibitzElement extends Part {
  @property() server: string | null = null;
  @property() token: string | null = null;
  /** `en`, `es`, `de` or `fr`. By default, the language of the page around the element. */
  @property({ reflect: true, useDefault: true }) override lang = "";
  /** `light`, `dark` or `auto`. By default, the page's own `color-scheme`. */
  @property({ reflect: true }) theme: string | null = null;

  protected override willUpdate(changed: PropertyValues): void {
    if (!this.hasUpdated || changed.has("server") || changed.has("lang")) {
      const lang = pickLanguage(this.lang || this.parentElement?.closest("[lang]")?.getAttribute("lang"));
      const client = createKibitz({ server: this.server ?? OWN_SERVER, token: () => this.token, lang });
      this.context = { client, token: this.token, words: new Words(lang) };
    } else if (changed.has("token")) {
      this.context = { ...this.context, token: this.token };
    }
  }

  /** Changes attributes on the user's behalf, and tells the page, which may keep them. */
  protected readonly change = (state: StateChange): void => {
    Object.assign(this, state);
    this.announce("kibitz-change", state);
  };

  /** Takes a part's `state` event as a change of this element's own. */
  protected readonly adopt = ({ detail }: CustomEvent<StateChange>): void => this.change(detail);
}

declare global {
  interface HTMLElementEventMap {
    "kibitz-change": CustomEvent<StateChange>;
  }
}
