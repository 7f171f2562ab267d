import { type TemplateResult, css, html } from "lit";
import { customElement, property } from "lit/decorators.js";
import { Part, stylesWith } from "../parts/part";
import { Action } from "../parts/requests";
import { submitted } from "../parts/widgets";
import { submission, takeFiles } from "./submit";

const DRAFT = "kibitz.draft";
/** Storage is small, and a longer text is a file's. */
const LONGEST_DRAFT = 500_000;

/** Takes pasted, chosen or dropped games, and opens their review. */
@customElement("kibitz-upload")
export class Upload extends Part {
  static override styles = [
    stylesWith(),
    css`
      textarea {
        border-style: dashed;
        background: var(--sunken);
      }
    `,
  ];

  /** The player whose history the games join. */
  @property() player?: string;

  private readonly sending = new Action(this);
  private readonly draft = sessionStorage.getItem(DRAFT) ?? "";

  override render(): TemplateResult {
    const { say } = this;
    const pasted = (event: SubmitEvent): void =>
      this.send([new Blob([submitted(event).pgn ?? ""])], () => sessionStorage.removeItem(DRAFT));
    const keepDraft = ({ target }: Event): void => {
      const { value } = target as HTMLTextAreaElement;
      sessionStorage.setItem(DRAFT, value.length > LONGEST_DRAFT ? "" : value);
    };
    return html`<form
      class="card"
      @submit=${pasted}
      @dragover=${(event: Event) => event.preventDefault()}
      @drop=${this.dropped}
    >
      <label
        ><span>${say(this.player ? "upload.forPlayer" : "upload.pgn")}</span>
        <textarea
          name="pgn"
          rows="6"
          required
          spellcheck="false"
          placeholder=${say("upload.placeholder")}
          .value=${this.draft}
          @input=${keepDraft}
        ></textarea>
      </label>
      <div class="row spread">
        <label class="button file"
          >${say("upload.choose")}<input type="file" multiple @change=${(event: Event) => this.send(takeFiles(event))}
        /></label>
        <button class="primary">${say(this.sending.isBusy ? "upload.sending" : "upload.send")}</button>
      </div>
      ${this.sending.failure()}
    </form>`;
  }

  private readonly dropped = (event: DragEvent): void => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length > 0) event.preventDefault();
    this.send(files);
  };

  private send(files: Blob[], onAccepted?: () => void): void {
    if (files.length > 0) this.sending.run(submission(this.client, files, this.player, onAccepted));
  }
}
