import { type PropertyValues, type TemplateResult, html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { hasStatus } from "../client";
import { type Language, pickLanguage } from "../i18n/translator";
import { loadText, saveText } from "../storage";
import { type StateChange, type Template, stylesWith } from "../ui/component";
import { type Option, select } from "../ui/forms";
import { KibitzElement } from "../ui/public-element";
import { errorMessage } from "../ui/tasks";
import { iconButton } from "../ui/widgets";
import styles from "./app.css?inline";
import "./key-form";
import type { KeyForm } from "./key-form";
import { Router, SECTIONS, href, sectionHref } from "./router";
import { screen } from "./screens";

const LANGUAGES: Option<Language>[] = [
  ["en", "English"],
  ["es", "Español"],
  ["de", "Deutsch"],
  ["fr", "Français"],
];
const THEMES = ["auto", "light", "dark"] as const;

/** The page: its header, the key, and the screen that the address names. */
@customElement("kibitz-app")
export class App extends KibitzElement {
  static override styles = stylesWith(styles);

  @state() private keyRequest?: KeyForm["reason"];
  @state() private backgroundError?: Error;
  /** Counts the keys that have worked. With another, the screen starts afresh, since it may show another tenant's data. */
  @state() private keyGeneration = 0;
  /** Whether the server does not know the present key. What waits for a key then stays on the screen. */
  private isKeyUnknown = false;
  private readonly router = new Router(this);

  constructor() {
    super();
    this.server = new URL(".", location.href).href;
    // A key is kept only for the tab, since the computer may be shared.
    this.token = loadText("sessionStorage", "token");
    this.lang = pickLanguage(loadText("localStorage", "lang"), ...navigator.languages);
    this.theme = loadText("localStorage", "theme") ?? "auto";
  }

  protected override willUpdate(changed: PropertyValues): void {
    super.willUpdate(changed);
    if (!this.hasUpdated)
      this.context = { ...this.context, onBackgroundError: (error) => (this.backgroundError = error) };
  }

  protected override change(state: StateChange): void {
    this.router.update(state);
  }

  override render(): TemplateResult {
    const { t, keyRequest } = this;
    const { route } = this.router;
    return html`<header>
        <div class="width">
          <a class="brand" href=${href("review")}>Kibitz</a>
          <nav aria-label=${t("page.sections")}>
            ${SECTIONS.map((section) => html`<a href=${sectionHref(section)} aria-current=${section === route.section ? "page" : nothing}>${t(`page.${section}`)}</a>`)}
          </nav>
        </div>
      </header>
      <main
        class="width stack"
        @kibitz-change=${({ detail }: CustomEvent<StateChange>) => this.change(detail)}
        @kibitz-error=${this.failed}
        @kibitz-erased=${() => location.replace(href("review"))}
      >
        ${
          keyRequest
            ? html`<kibitz-key-form
                .reason=${keyRequest}
                @key=${({ detail }: CustomEvent<string>) => this.useKey(detail)}
                @cancel=${() => (this.keyRequest = undefined)}
              ></kibitz-key-form>`
            : nothing
        }
        ${this.backgroundNotice()}
        ${keyed(`${this.keyGeneration}${href(route.section, route.id, route.rest)}`, screen(this.context, this.server, route))}
      </main>
      ${this.footer()}`;
  }

  protected override updated(): void {
    document.title = `${this.t(`page.${this.router.route.section}`)} · Kibitz`;
    document.documentElement.lang = this.lang;
    document.documentElement.dataset.theme = this.theme ?? "auto";
  }

  private backgroundNotice(): Template {
    if (!this.backgroundError) return nothing;
    return html`<div class="notice error" role="alert">
      <p>${this.t("page.backgroundError", { error: errorMessage(this.i18n, this.backgroundError) })}</p>
      ${iconButton("close", this.t("page.dismiss"), () => (this.backgroundError = undefined))}
    </div>`;
  }

  private footer(): TemplateResult {
    const { t } = this;
    const themes = THEMES.map((theme): Option<string> => [theme, t(`page.theme.${theme}`)]);
    const prefer =
      (name: "lang" | "theme") =>
      (value: string): void => {
        this[name] = value;
        saveText("localStorage", name, value);
      };
    const keyButtons = html`<button @click=${() => (this.keyRequest = "change")}>${t("key.changeButton")}</button>
      <button @click=${() => this.useKey(null)}>${t("key.forget")}</button>`;
    return html`<footer class="width row fields small">
      ${select(t("page.language"), LANGUAGES, this.lang, prefer("lang"))}
      ${select(t("page.theme"), themes, this.theme, prefer("theme"))} ${this.token ? keyButtons : nothing}
      <a href="docs/">${t("page.api")}</a>
    </footer>`;
  }

  private readonly failed = ({ detail: error }: CustomEvent<Error>): void => {
    if (hasStatus(error, 401)) this.isKeyUnknown = true;
    if (hasStatus(error, 401, 403)) this.keyRequest = this.token ? "refused" : "missing";
  };

  /** Whatever was refused is tried again by its own element, once the token has changed. */
  private useKey(key: string | null): void {
    if (key === this.token && this.keyRequest === "refused") return;
    if (!this.isKeyUnknown || key === null) this.keyGeneration++;
    this.isKeyUnknown = false;
    this.keyRequest = undefined;
    this.token = key;
    saveText("sessionStorage", "token", key);
  }
}
