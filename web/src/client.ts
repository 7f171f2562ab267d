// The typed client, for browsers and for Node. Its types are generated from openapi/openapi.json.
import createClient, { type Client } from "openapi-fetch";
import type { components, paths } from "./generated/api.js";

export type { paths };
export type Api = components["schemas"];
export type KibitzClient = Client<paths>;

export interface Connection {
  /** Such as `https://kibitz.example`. */
  server: string;
  /** An API key or a browser token. A function is asked before each request. */
  token?: string | (() => string | null);
  /** The language of coaching text. */
  lang?: string;
}

/** A call that failed. `status` is 0 where no whole answer came. */
export class KibitzError extends Error {
  override readonly name = "KibitzError";

  constructor(
    readonly status: number,
    readonly problem?: Api["Problem"],
    options?: ErrorOptions,
  ) {
    super(problem?.detail ?? (status ? `the server answered ${status}` : "the server did not answer"), options);
  }

  /** Whether the same call may succeed later. */
  get isTransient(): boolean {
    return [0, 408, 429].includes(this.status) || this.status >= 500;
  }
}

export function createKibitz({ server, token, lang }: Connection): KibitzClient {
  const client = createClient<paths>({ baseUrl: server, headers: { "Accept-Language": lang } });
  client.use({
    onRequest({ request }) {
      const secret = typeof token === "function" ? token() : token;
      if (secret) request.headers.set("Authorization", `Bearer ${secret}`);
    },
  });
  return client;
}

function unanswered(cause?: unknown): never {
  throw new KibitzError(0, undefined, { cause });
}

/** The data of a call. Any failure is thrown as a `KibitzError`. */
export async function answer<T>(call: Promise<{ data?: T; error?: Api["Problem"]; response: Response }>): Promise<T> {
  const { data, error, response } = await call.catch(unanswered);
  // A proxy's error page is text, not a problem.
  if (!response.ok) throw new KibitzError(response.status, error?.code ? error : undefined);
  return data as T;
}

/** Server-sent events up to `done`, read with fetch because EventSource can send neither a body nor a key. */
export async function* events<T>(body: ReadableStream<Uint8Array> | null): AsyncGenerator<{ name: string; data: T }> {
  const reader = body?.getReader();
  const decoder = new TextDecoder();
  let unread = "";
  for (;;) {
    const chunk = await reader?.read().catch(unanswered);
    if (!chunk || chunk.done) unanswered();
    const blocks = (unread + decoder.decode(chunk.value, { stream: true })).split("\n\n");
    unread = blocks.pop() ?? "";
    for (const block of blocks) {
      const [name, json] = [/^event: (.*)$/m.exec(block)?.[1], /^data: ([^\n]*)/m.exec(block)?.[1]];
      if (!name || !json) continue;
      if (name === "problem") {
        const problem = JSON.parse(json) as Api["Problem"];
        throw new KibitzError(problem.status, problem);
      }
      yield { name, data: JSON.parse(json) as T };
      if (name === "done") return;
    }
  }
}
