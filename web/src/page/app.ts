import { type PropertyValues, type TemplateResult, html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { KibitzError } from "../client";
import { type Language, pickLanguage } from "../language/words";
import { KibitzElement, type StateChange } from "../parts/element";
import { stylesWith } from "../parts/part";
import type { View } from "../parts/requests";
import { type Choice, select, submitted } from "../parts/widgets";
import { Router, SECTIONS, href, sectionHref } from "./address";
import styles from "./app.css?inline";
import { screen } from "./screens";

const LANGUAGES: Choice<Language>[] = [
  ["en", "English"],
  ["es", "Español"],
  ["de", "Deutsch"],
  ["fr", "Français"],
];
const THEMES = ["auto", "light", "dark"] as const;
const STORED = { token: "kibitz.token", lang: "kibitz.lang", theme: "kibitz.theme" };

/** The page: its header, the key, and the screen that the address names. */
@customElement("kibitz-app")
export class App extends KibitzElement {
  static override styles = stylesWith(styles);

  @state() private needsKey = false;
  private readonly router = new Router(this);

  constructor() {
    super();
    this.server = new URL(".", location.href).href;
    // A key is kept only for the tab, since the computer may be shared.
    this.token = sessionStorage.getItem(STORED.token);
    this.lang = pickLanguage(localStorage.getItem(STORED.lang), ...navigator.languages);
    this.theme = localStorage.getItem(STORED.theme) ?? "auto";
  }

  override render(): TemplateResult {
    const { say } = this;
    const { address } = this.router;
    const themes = THEMES.map((theme): Choice<string> => [theme, say(`page.theme.${theme}`)]);
    const prefer =
      (name: "lang" | "theme") =>
      (value: string): void => {
        this[name] = value;
        localStorage.setItem(STORED[name], value);
      };
    return html`<header>
        <div class="width">
          <a class="brand" href=${href("review")}>Kibitz</a>
          <nav aria-label=${say("page.sections")}>
            ${SECTIONS.map((section) => html`<a href=${sectionHref(section)} aria-current=${section === address.section ? "page" : nothing}>${say(`page.${section}`)}</a>`)}
          </nav>
        </div>
      </header>
      <main
        class="width stack"
        @kibitz-change=${({ detail }: CustomEvent<StateChange>) => this.router.update(detail)}
        @kibitz-error=${this.failed}
        @kibitz-erased=${() => location.replace(href("review"))}
      >
        ${this.keyForm()}
        ${keyed(href(address.section, address.id, address.rest), screen(this.context, this.server, address))}
      </main>
      <footer class="width row fields small">
        ${select(say("page.language"), LANGUAGES, this.lang, prefer("lang"))}
        ${select(say("page.theme"), themes, this.theme, prefer("theme"))}
        <a href="docs/">${say("page.api")}</a>
      </footer>`;
  }

  protected override updated(changed: PropertyValues): void {
    document.title = `${this.say(`page.${this.router.address.section}`)} · Kibitz`;
    document.documentElement.lang = this.lang;
    document.documentElement.dataset.theme = this.theme ?? "auto";
    if (changed.has("needsKey")) this.renderRoot.querySelector<HTMLElement>("#key")?.focus();
  }

  private readonly failed = ({ detail: error }: CustomEvent<Error>): void => {
    if (error instanceof KibitzError && [401, 403].includes(error.status)) this.needsKey = true;
  };

  /** Whatever was refused is tried again by its own element, once the token has changed. */
  private keyForm(): View {
    if (!this.needsKey) return nothing;
    const use = (event: SubmitEvent): void => {
      const { key = "" } = submitted(event);
      this.needsKey = key === this.token;
      this.token = key;
      sessionStorage.setItem(STORED.token, key);
    };
    return html`<form class="card" @submit=${use}>
      <div class="row fields">
        <label
          ><span>${this.say(this.token ? "page.keyRefused" : "page.key")}</span>
          <input id="key" name="key" type="password" autocomplete="off" required pattern="\\s*[!-~]+\\s*"
        /></label>
        <button class="primary">${this.say("page.useKey")}</button>
      </div>
    </form>`;
  }
}
