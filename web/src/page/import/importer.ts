import { html, nothing } from "lit";
import type { BaseElement, Template } from "../../ui/component";
import { Mutation } from "../../ui/tasks";
import { downloadFromChessCom } from "./chesscom";
import { downloadFromLichess } from "./lichess";
import { type Download, type DownloadProgress, type GameSelection, SITE_NAMES, SiteError } from "./site";

const DOWNLOADERS = { lichess: downloadFromLichess, chesscom: downloadFromChessCom };

/** Both sites ask for one request at a time, so each download waits for the one before it. */
let lastDownload: Promise<unknown> = Promise.resolve();

/** Runs an import for its host, and shows how far it is. */
export class Importer {
  private readonly mutation: Mutation;
  private status = "";

  constructor(private readonly host: BaseElement) {
    this.mutation = new Mutation(host);
  }

  get isPending(): boolean {
    return this.mutation.isPending;
  }

  /** `action` returns a message to leave on the screen, if it has one. */
  run(action: (signal: AbortSignal) => Promise<string | undefined>): void {
    this.mutation.run(async (signal) => {
      const message = await action(signal);
      if (!signal.aborted) this.setStatus(message ?? "");
    });
  }

  async download(selection: GameSelection, signal: AbortSignal): Promise<Download> {
    const { t, language } = this.host.context.i18n;
    const [site, username] = [SITE_NAMES[selection.site], selection.username];
    const onProgress = (progress: DownloadProgress): void =>
      this.setStatus(
        "count" in progress
          ? t("import.fetching", { site, count: progress.count })
          : t("import.waiting", { site, time: new Date(progress.retryAt).toLocaleTimeString(language) }),
      );
    onProgress({ count: 0 });
    const download = lastDownload.then(() => DOWNLOADERS[selection.site](selection, { signal, onProgress }));
    lastDownload = download.catch(() => undefined);
    try {
      const games = await download;
      this.setStatus(t("upload.sending"));
      return games;
    } catch (cause) {
      throw new Error(t(`import.${cause instanceof SiteError ? cause.reason : "unreachable"}`, { site, username }), {
        cause,
      });
    }
  }

  render(): Template {
    if (this.mutation.error) return this.mutation.renderError();
    if (!this.status) return nothing;
    const cancel = (): void => {
      this.mutation.cancel();
      this.setStatus("");
    };
    return html`<div class="notice success">
      <p role="status">${this.status}</p>
      ${this.isPending ? html`<button type="button" @click=${cancel}>${this.host.context.i18n.t("review.cancel")}</button>` : nothing}
    </div>`;
  }

  private setStatus(status: string): void {
    this.status = status;
    this.host.requestUpdate();
  }
}
