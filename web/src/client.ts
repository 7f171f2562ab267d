// The typed client, for browsers and for Node. Its types are generated from openapi/openapi.json.
import { EventSourceParserStream } from "eventsource-parser/stream";
import createClient, { type Client } from "openapi-fetch";
import type { components, paths } from "./generated/api.js";

export type { paths };
export type Api = components["schemas"];
export type KibitzClient = Client<paths>;

type Call<T> = Promise<{ data?: T; error?: Api["Problem"]; response: Response }>;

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

export function hasStatus(error: unknown, ...statuses: number[]): error is KibitzError {
  return error instanceof KibitzError && statuses.includes(error.status);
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
export async function answer<T>(call: Call<T>): Promise<T> {
  const { data, error, response } = await call.catch(unanswered);
  // A proxy's error page is text, not a problem.
  if (!response.ok) throw new KibitzError(response.status, error?.code ? error : undefined);
  return data as T;
}

/** Like `answer`, with `null` for a thing that does not exist. */
export async function answerOrNull<T>(call: Call<T>): Promise<T | null> {
  try {
    return await answer(call);
  } catch (error) {
    if (hasStatus(error, 404)) return null;
    throw error;
  }
}

/** A stream's items. Safari cannot iterate a stream itself. Leaving the loop cancels the download. */
export async function* iterate<T>(stream: ReadableStream<T> | undefined): AsyncGenerator<T> {
  const reader = stream?.getReader();
  try {
    for (;;) {
      const chunk = await reader?.read().catch(unanswered);
      if (!chunk || chunk.done) return;
      yield chunk.value;
    }
  } finally {
    reader?.cancel().catch(() => undefined);
  }
}

/** Server-sent events up to `done`, read with fetch because EventSource can send neither a body nor a key. */
export async function* events<T>(body: Response["body"]): AsyncGenerator<{ name: string; data: T }> {
  const messages = body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
  for await (const { event: name = "message", data } of iterate(messages)) {
    if (name === "problem") {
      const problem = JSON.parse(data) as Api["Problem"];
      throw new KibitzError(problem.status, problem);
    }
    yield { name, data: JSON.parse(data) as T };
    if (name === "done") return;
  }
  unanswered();
}
