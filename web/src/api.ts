// The typed client. Its types are generated from openapi/openapi.json.
import createClient from "openapi-fetch";
import type { components, paths } from "./generated/api";

export type Api = components["schemas"];

export const access = { secret: "", onRefusal: (): void => undefined };

export const client = createClient<paths>();
client.use({
  onRequest({ request }) {
    if (access.secret) request.headers.set("Authorization", `Bearer ${access.secret}`);
  },
  onResponse({ response }) {
    if (response.status === 401) access.onRefusal();
  },
});

/** The data of a call. A problem is thrown, with the API's own words. */
export async function answer<T>(call: Promise<{ data?: T; error?: Api["Problem"]; response: Response }>): Promise<T> {
  const { data, error, response } = await call;
  if (data === undefined) throw new Error(error?.detail ?? `The server answered ${response.status}.`);
  return data;
}

/** Server-sent events, read with fetch because EventSource can send neither a body nor a key. */
export async function* events<T>(body: ReadableStream<Uint8Array> | null): AsyncGenerator<{ name: string; data: T }> {
  const reader = body?.getReader();
  const decoder = new TextDecoder();
  let unread = "";
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    const blocks = (unread + decoder.decode(chunk.value, { stream: true })).split("\n\n");
    unread = blocks.pop() ?? "";
    for (const block of blocks) {
      const [name, json] = [/^event: (.*)$/m.exec(block)?.[1], /^data: ([^\n]*)/m.exec(block)?.[1]];
      if (!name || !json) continue;
      if (name === "problem") throw new Error((JSON.parse(json) as Api["Problem"]).detail);
      yield { name, data: JSON.parse(json) as T };
    }
  }
}

export function describe(position: Api["PositionRequest"], signal?: AbortSignal): Promise<Api["Features"]> {
  return answer(client.POST("/v1/features", { body: position, signal }));
}
