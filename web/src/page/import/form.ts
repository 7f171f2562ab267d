import { type TemplateResult, css, html } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Api } from "../../client";
import { SPEEDS } from "../../progress/filters";
import { Component, stylesWith } from "../../ui/component";
import { type Option, checkbox, formValues, segmented, select } from "../../ui/forms";
import type { Import } from "./follow";
import { Importer } from "./importer";
import { type Download, type GameSelection, SITE_NAMES, type Site } from "./site";

const PERIOD_DAYS = { week: 7, month: 31, quarter: 92, year: 366, all: Infinity };
const LIMITS = ["10", "20", "50", "100", "300", "1000"];
const DAY_MS = 86_400_000;

type Period = keyof typeof PERIOD_DAYS;

/** What to do with the games once they have come. */
export type ImportHandler = (imported: Import, signal: AbortSignal) => Promise<void>;

/** Fetches the games of a Lichess or chess.com account, by its name. Its children are further fields. */
@customElement("kibitz-import-form")
export class ImportForm extends Component {
  static override styles = [
    stylesWith(),
    css`
      .fields > label:has(input) {
        flex-basis: 180px;
      }
      .fields > label:first-child {
        flex-basis: 170px;
      }
    `,
  ];

  @property({ attribute: false }) handler!: ImportHandler;
  /** The most games to take, until the user chooses. */
  @property() max = "20";

  @state() private site: Site = "lichess";
  @state() private period: Period = "quarter";
  @state() private speeds: Api["Speed"][] = ["blitz", "rapid", "classical"];
  private readonly importer = new Importer(this);

  override render(): TemplateResult {
    const { t } = this;
    const periods = (Object.keys(PERIOD_DAYS) as Period[]).map((period): Option<Period> => [
      period,
      t(`import.period.${period}`),
    ]);
    const speedBox = (speed: Api["Speed"]): TemplateResult =>
      checkbox(t(`speed.${speed}`), this.speeds.includes(speed), () => this.toggle(speed));
    return html`<form class="stack" @submit=${this.submit}>
      <div class="row fields">
        ${segmented(t("import.site"), Object.entries(SITE_NAMES) as Option<Site>[], this.site, (site) => (this.site = site))}
        <label>
          <span>${t("import.username")}</span>
          <input name="username" required autocomplete="off" autocapitalize="off" spellcheck="false" />
        </label>
      </div>
      <div class="row fields">
        ${select(t("import.period"), periods, this.period, (period) => (this.period = period))}
        ${select(
          t("import.max"),
          LIMITS.map((max): Option<string> => [max, max]),
          this.max,
          (max) => (this.max = max),
        )}
      </div>
      <div class="row loose" role="group" aria-label=${t("progress.speed")}>${SPEEDS.map(speedBox)}</div>
      <slot></slot>
      <div class="row"><button class="primary" ?disabled=${this.importer.isPending}>${t("import.fetch")}</button></div>
      ${this.importer.render()}
    </form>`;
  }

  private toggle(speed: Api["Speed"]): void {
    this.speeds = SPEEDS.filter((other) => this.speeds.includes(other) !== (other === speed));
  }

  private readonly submit = (event: SubmitEvent): void => {
    const { t, importer, speeds, handler } = this;
    const typed = formValues(event).username ?? "";
    // People also paste `@name`, or the address of their profile.
    const [, host, username] =
      /^(?:.*(lichess\.org\/@|chess\.com\/member)\/|@)?([\w-]{2,40})(?:[/?#].*)?$/i.exec(typed) ?? [];
    if (host) this.site = /lichess/i.test(host) ? "lichess" : "chesscom";
    const { site } = this;
    const [since, max] = [Math.max(Date.now() - PERIOD_DAYS[this.period] * DAY_MS, 0), Number(this.max)];
    // Kept for a retry, which then does not ask the site again.
    let download: Download | undefined;
    importer.run(async (signal) => {
      if (!username) throw new Error(t("import.badName", { username: typed }));
      if (speeds.length === 0) throw new Error(t("import.noSpeed"));
      const selection: GameSelection = { site, username, speeds, since, max, order: "newest" };
      download ??= await importer.download(selection, signal);
      if (download.count === 0) return t("import.noGames", { username });
      await handler({ selection, download }, signal);
      return undefined;
    });
  };
}
