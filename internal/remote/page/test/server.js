// Starts the shell that $SIMDB_SHELL names as a server on loopback.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

const shell = process.env.SIMDB_SHELL ?? "simdb-shell";

export class Server {
  /** @param {string} url @param {() => Promise<void>} stop */
  constructor(url, stop) {
    this.url = url;
    this.stop = stop;
  }

  /** Asks the server directly, for what the page must agree with. @param {Wire.Request} request @returns {Promise<Wire.Row[]>} */
  async ask(request) {
    const response = await fetch(`${this.url}/v1/do`, { method: "POST", body: JSON.stringify(request) });
    const text = await response.text();
    if (!text.endsWith('{"end":true}\n')) throw new Error(text);
    return text
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  }

  /** Returns the ids of the hits of a search. @param {Wire.RecordInput} query @param {Wire.SearchRequest} options */
  async hits(query, options = {}) {
    const rows = await this.ask({ search: { queries: [query], k: 12, ...options } });
    return rows.flatMap((row) => row.result?.hits ?? []).map((hit) => hit.id);
  }

  /**
   * Serves a database, by default a new one, after running some commands on it.
   * @param {{db?: string, commands?: string[][], readOnly?: boolean, token?: string}} [options]
   */
  static async start({ db, commands = [], readOnly = false, token = "" } = {}) {
    const folder = await mkdtemp(join(tmpdir(), "simdb-page-"));
    db ??= join(folder, "test.db");
    for (const command of commands) await promisify(execFile)(shell, [db, ...command]);
    const flags = ["--format", "json", ...(readOnly ? ["--readonly"] : [])];
    const child = spawn(shell, [...flags, db, "serve", "--listen", "127.0.0.1:0", "--until-eof", "--quiet"], {
      env: { ...process.env, SIMDB_TOKEN: token },
      stdio: ["pipe", "pipe", "inherit"],
    });
    const closed = once(child, "close");
    const stop = async () => {
      child.stdin.end();
      await closed;
      await rm(folder, { recursive: true, force: true });
    };
    for await (const line of createInterface(child.stdout)) return new Server(JSON.parse(line).url, stop);
    await stop();
    throw new Error(`${shell} ended before it served ${db}`);
  }
}
