import { type TemplateResult, css, html } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { hasStatus } from "../client";
import { loadText, saveText } from "../storage";
import { Component, stylesWith } from "../ui/component";
import { fileButton } from "../ui/forms";
import { Mutation } from "../ui/tasks";
import { iconButton } from "../ui/widgets";
import { type Destination, openReview, submitGames } from "./submit";

/** Takes pasted, chosen or dropped games, and opens their review. Whatever it still shows has not been accepted. */
@customElement("kibitz-upload")
export class Upload extends Component {
  static override styles = [
    stylesWith(),
    css`
      textarea {
        border-style: dashed;
        background: var(--sunken);
      }
    `,
  ];

  @property({ attribute: false }) destination: Destination = {};

  @state() private text = "";
  @state() private files: File[] = [];
  private readonly sending = new Mutation(this);

  /** Each player has a draft of their own. */
  private get draftKey(): string {
    return `draft.${this.destination.player ?? ""}`;
  }

  protected override willUpdate(): void {
    if (!this.hasUpdated) this.text = loadText("sessionStorage", this.draftKey) ?? "";
  }

  override render(): TemplateResult {
    const { t } = this;
    const { isPending } = this.sending;
    const submit = (event: SubmitEvent): void => {
      event.preventDefault();
      this.send([]);
    };
    const waitingFile = (file: File): TemplateResult =>
      html`<li class="row spread">
        <span>${file.name}</span>
        ${iconButton("close", `${t("list.remove")}: ${file.name}`, () => (this.files = this.files.filter((other) => other !== file)))}
      </li>`;
    return html`<form
      class="stack"
      @submit=${submit}
      @dragover=${(event: Event) => event.preventDefault()}
      @drop=${this.dropped}
    >
      <label>
        <span>${t("upload.pgn")}</span>
        <textarea
          rows="6"
          ?required=${this.files.length === 0}
          ?readonly=${isPending}
          spellcheck="false"
          placeholder=${t("upload.placeholder")}
          .value=${live(this.text)}
          @input=${({ target }: Event) => this.setText((target as HTMLTextAreaElement).value)}
        ></textarea>
      </label>
      <ul class="stack tight" ?hidden=${this.files.length === 0}>
        ${this.files.map(waitingFile)}
      </ul>
      <div class="row spread">
        <button class="primary">
          ${t(isPending ? "upload.sending" : this.destination.review === false ? "upload.add" : "upload.send")}
        </button>
        ${fileButton(t("upload.choose"), (files) => this.send(files), isPending)}
      </div>
      ${this.sending.renderError()}
    </form>`;
  }

  private setText(text: string): void {
    this.text = text;
    saveText("sessionStorage", this.draftKey, text || null);
  }

  private readonly dropped = (event: DragEvent): void => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    if (!this.sending.isPending) this.send(files);
  };

  private send(added: File[]): void {
    this.files = [
      ...this.files.filter((old) => !added.some((file) => file.name === old.name && file.size === old.size)),
      ...added,
    ];
    // The form is read when the action runs, so that a retry sends what has been added since.
    this.sending.run(async (signal) => {
      const files = [...(this.text.trim() ? [new Blob([this.text])] : []), ...this.files];
      if (files.length === 0) return;
      const review = await submitGames(this.client, files, this.destination, signal).catch((error: unknown) => {
        // Files that cannot be read would spoil the next try too, and they are still on the disk.
        if (hasStatus(error, 413, 422)) this.files = [];
        throw error;
      });
      this.setText("");
      this.files = [];
      await openReview(this, review);
    });
  }
}
