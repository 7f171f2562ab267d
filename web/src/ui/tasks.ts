// Requests as Lit tasks: a `Query` reads data, and a `Mutation` does what the user asked for.
import { Task, TaskStatus, initialState } from "@lit/task";
import { type ReactiveController, html, nothing } from "lit";
import { KibitzError, hasStatus } from "../client";
import type { Translator } from "../i18n/translator";
import type { BaseElement, Template } from "./component";

/** The server's words for a refusal are for developers, so users get others. */
export function errorMessage({ t }: Translator, error: Error): string {
  if (hasStatus(error, 401)) return t("request.unauthorized");
  if (hasStatus(error, 403)) return t("request.forbidden");
  return error instanceof KibitzError && !error.problem ? t("request.unanswered") : error.message;
}

/** Adds to a task what every request here needs: a message for its failure, and a retry. */
abstract class RequestController implements ReactiveController {
  protected abstract readonly task: Pick<Task, "status" | "error">;
  protected tokenUsed?: string | null;

  constructor(
    protected readonly host: BaseElement,
    private readonly canRetry = true,
  ) {
    host.addController(this);
  }

  abstract retry(): void;

  get isPending(): boolean {
    return this.task.status === TaskStatus.PENDING;
  }

  get error(): Error | undefined {
    return this.task.status === TaskStatus.ERROR ? (this.task.error as Error) : undefined;
  }

  /** A call that was refused is made again as soon as there is another token. */
  hostUpdate(): void {
    if (this.canRetry && hasStatus(this.error, 401, 403) && this.tokenUsed !== this.host.context.token) this.retry();
  }

  /** The failure, if there is one, with a button to try again where that may help. */
  renderError(): Template {
    const { error } = this;
    if (!error) return nothing;
    const { i18n } = this.host.context;
    const mayHelp = this.canRetry && error instanceof KibitzError && error.isTransient;
    return html`<div class="notice error" role="alert">
      <p>${errorMessage(i18n, error)}</p>
      ${mayHelp ? html`<button type="button" @click=${() => this.retry()}>${i18n.t("request.retry")}</button>` : nothing}
    </div>`;
  }

  protected readonly report = (error: unknown): void => {
    if (this.host.isConnected) this.host.emitPublic("kibitz-error", error);
    else this.host.context.onBackgroundError?.(error as Error);
  };
}

/** Data that follows its arguments: when one changes, the old data goes at once and the request starts again. */
export class Query<T> extends RequestController {
  data?: T;
  protected readonly task: Task<unknown[], void>;
  private keepsData = false;

  /** `fetch` may call `setData` with partial results on the way to its last. */
  constructor(
    host: BaseElement,
    args: () => unknown[],
    fetch: (signal: AbortSignal, setData: (data: T) => void) => Promise<T | undefined>,
  ) {
    super(host);
    this.task = new Task(host, {
      // Leaving the page is a change of arguments, which aborts the request.
      args: () => [host.isConnected, host.context.client, ...args()],
      task: async (_, { signal }) => {
        if (!this.keepsData) this.data = undefined;
        this.keepsData = false;
        this.tokenUsed = host.context.token;
        const setData = (data?: T): void => {
          if (signal.aborted) return;
          this.data = data;
          host.requestUpdate();
        };
        if (host.isConnected) setData(await fetch(signal, setData));
      },
      onError: (error) => {
        this.data = undefined;
        this.report(error);
      },
    });
  }

  hostConnected(): void {
    this.host.requestUpdate();
  }

  hostDisconnected(): void {
    this.host.requestUpdate();
  }

  retry(): void {
    void this.task.run();
  }

  /** Reads the data again, and shows the old meanwhile. */
  refetch(): void {
    this.keepsData = true;
    this.retry();
  }

  /** The failure alone, or the data, or a sign of waiting. */
  render(template: (data: T) => Template): Template {
    if (this.error) return this.renderError();
    if (this.data !== undefined) return template(this.data);
    return this.isPending ? html`<p class="waiting">${this.host.context.i18n.t("request.loading")}</p>` : nothing;
  }
}

type Action = (signal: AbortSignal) => Promise<unknown>;

/** One action at a time. It goes on when its element leaves the page, so that nothing that was sent is lost. */
export class Mutation extends RequestController {
  protected readonly task: Task<[Action | undefined], unknown>;
  private action?: Action;

  /** An action that erases something sets `canRetry: false`, so that it runs only straight after its question. */
  constructor(host: BaseElement, { canRetry = true } = {}) {
    super(host, canRetry);
    this.task = new Task<[Action | undefined], unknown>(host, {
      autoRun: false,
      task: ([action], { signal }) => action?.(signal) ?? initialState,
      onError: this.report,
    });
  }

  override get isPending(): boolean {
    return this.action !== undefined && super.isPending;
  }

  run(action: Action): void {
    if (this.isPending) return;
    this.action = action;
    this.tokenUsed = this.host.context.token;
    void this.task.run([action]);
  }

  retry(): void {
    if (this.action) this.run(this.action);
  }

  /** Aborts the action, and forgets its failure. */
  cancel(): void {
    if (!this.action) return;
    this.action = undefined;
    void this.task.run([undefined]);
  }
}
