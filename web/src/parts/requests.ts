// Lit controllers for requests. Both drop an answer that comes too late, and keep a failure for the user to retry.
import { type ReactiveController, type TemplateResult, html, nothing } from "lit";
import { KibitzError } from "../client";
import type { Part } from "./part";

export type View = TemplateResult | typeof nothing;

export function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    setTimeout(() => (signal.aborted ? reject(signal.reason as Error) : resolve()), milliseconds);
  });
}

abstract class Errand implements ReactiveController {
  error?: Error;
  isBusy = false;
  private running?: AbortController;
  private tokenUsed?: string | null;

  constructor(protected readonly host: Part) {
    host.addController(this);
  }

  abstract retry(): void;

  /** A call that was refused is made again as soon as there is another token. */
  hostUpdate(): void {
    const wasRefused = this.error instanceof KibitzError && [401, 403].includes(this.error.status);
    if (wasRefused && this.tokenUsed !== this.host.context.token) this.retry();
  }

  hostDisconnected(): void {
    this.cancel();
  }

  cancel(): void {
    this.running?.abort();
    this.isBusy = false;
    this.error = undefined;
  }

  /** The failure, if there is one, with a button to try again where that may help. */
  failure(retry = () => this.retry()): View {
    const { error } = this;
    if (!error) return nothing;
    const { say } = this.host.context.words;
    const call = error instanceof KibitzError ? error : undefined;
    return html`<div class="notice error" role="alert">
      <p>${call && !call.problem ? say("request.unanswered") : error.message}</p>
      ${call?.isTransient ? html`<button @click=${retry}>${say("request.retry")}</button>` : nothing}
    </div>`;
  }

  protected start(work: (signal: AbortSignal) => Promise<unknown>): void {
    this.cancel();
    const { signal } = (this.running = new AbortController());
    this.isBusy = true;
    this.tokenUsed = this.host.context.token;
    this.host.requestUpdate();
    const end = (error?: Error): void => {
      if (signal.aborted) return;
      this.isBusy = false;
      this.error = error;
      this.host.requestUpdate();
      if (error) this.host.announce("kibitz-error", error);
    };
    work(signal).then(() => end(), end);
  }
}

/** Data that follows its inputs: when one changes, the old value goes at once and the work starts again. */
export class Load<T> extends Errand {
  value?: T;
  private inputsUsed?: unknown[];

  /** `work` may `show` values on the way to its last. */
  constructor(
    host: Part,
    private readonly inputs: () => unknown[],
    private readonly work: (signal: AbortSignal, show: (value: T) => void) => Promise<T | undefined>,
  ) {
    super(host);
  }

  hostConnected(): void {
    this.host.requestUpdate();
  }

  override hostUpdate(): void {
    const inputs = [this.host.context.client, ...this.inputs()];
    const isSame = this.inputsUsed?.every((input, index) => Object.is(input, inputs[index]));
    if (isSame || !this.host.isConnected) return super.hostUpdate();
    this.inputsUsed = inputs;
    this.retry();
  }

  override hostDisconnected(): void {
    this.inputsUsed = undefined;
    super.hostDisconnected();
  }

  retry(): void {
    this.value = undefined;
    this.start(async (signal) => {
      const show = (value?: T): void => {
        if (signal.aborted) return;
        this.value = value;
        this.host.requestUpdate();
      };
      show(await this.work(signal, show));
    });
  }

  /** The failure alone, or the value, or a sign of waiting. */
  render(view: (value: T) => View): View {
    if (this.error) return this.failure();
    if (this.value !== undefined) return view(this.value);
    return this.isBusy ? html`<p class="waiting">${this.host.context.words.say("request.loading")}</p>` : nothing;
  }
}

/** Something that the user asks for. While one is under way, asking again does nothing. */
export class Action extends Errand {
  private work?: (signal: AbortSignal) => Promise<unknown>;

  run(work: (signal: AbortSignal) => Promise<unknown>): void {
    if (this.isBusy) return;
    this.work = work;
    this.start(work);
  }

  retry(): void {
    if (this.work) this.run(this.work);
  }
}
