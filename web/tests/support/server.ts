// The real server with a database of its own, and a plain site on another origin.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Api, type KibitzClient, answer, createKibitz } from "../../src/client";

export const KEY = "key-of-the-tests";
export const OTHER_TENANTS_KEY = "key-of-another-tenant";
const BINARY = process.env.KIBITZ ?? "../target/debug/kibitz";

export class Servers {
  url = "";
  siteUrl = "";
  /** What the other site answers to any request. */
  sitePage = "";
  private process?: ChildProcess;
  private readonly folder = mkdtempSync(join(tmpdir(), "kibitz-"));
  private readonly site = createServer((_, response) => {
    response.setHeader("Content-Type", "text/html; charset=utf-8").end(this.sitePage);
  });

  get api(): KibitzClient {
    return createKibitz({ server: this.url, token: KEY });
  }

  async open(): Promise<void> {
    await once(this.site.listen(0, "127.0.0.1"), "listening");
    this.siteUrl = `http://127.0.0.1:${(this.site.address() as AddressInfo).port}`;
    await this.start();
  }

  async close(): Promise<void> {
    await this.stop("SIGKILL");
    this.site.close();
    rmSync(this.folder, { recursive: true });
  }

  /** The system picks the port the first time, and a restart keeps it. */
  async start(): Promise<void> {
    const options = {
      listen: this.url ? new URL(this.url).host : "127.0.0.1:0",
      "web-dir": "dist",
      "database-url": `sqlite://${join(this.folder, "kibitz.db")}`,
      "api-keys": `${KEY},${OTHER_TENANTS_KEY}`,
      "cors-origins": this.siteUrl,
      "max-review-nodes": "5000",
      "attempt-nodes": "5000",
    };
    const server = spawn(
      BINARY,
      Object.entries(options).map(([name, value]) => `--${name}=${value}`),
    );
    this.process = server;
    this.url = await new Promise((resolve, reject) => {
      let log = "";
      const read = (chunk: Buffer): void => {
        log += chunk.toString();
        const url = /listening on (http:[\d/.:]+)/.exec(log)?.[1];
        if (url) resolve(url);
      };
      for (const stream of [server.stdout, server.stderr]) stream.on("data", read);
      server.on("error", reject).on("exit", () => reject(new Error(log)));
    });
  }

  async stop(signal: NodeJS.Signals): Promise<void> {
    if (this.process?.kill(signal)) await once(this.process, "exit");
  }

  async review(pgn: string): Promise<string> {
    return (await answer(this.api.POST("/v1/reviews", { body: { pgn, wait_ms: 200_000 } }))).id;
  }

  /** A player called Student, with these games in their history. */
  async player(id: string, pgn?: string, groups: string[] = []): Promise<void> {
    const params = { path: { id } };
    await answer(this.api.PUT("/v1/players/{id}", { params, body: { names: ["Student"], rating: 1000, groups } }));
    if (pgn) await answer(this.api.POST("/v1/players/{id}/games", { params, body: { pgn, wait_ms: 200_000 } }));
  }

  async token(body: Api["TokenRequest"]): Promise<string> {
    return (await answer(this.api.POST("/v1/tokens", { body }))).token;
  }
}
