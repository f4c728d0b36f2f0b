// The real `dock` binary with a store of its own: SQLite, or PostgreSQL under scripts/with-postgres.

import assert from "node:assert/strict";
import { execFile, execFileSync, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { JsonProcess } from "./process.js";

export const ROOT = path.resolve(import.meta.dirname, "../..");
const BINARY = path.resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/dock");

// Delivery on every day, so that a test may name a day whenever it runs.
export const OPEN_DAILY = { DOCK_DELIVERY_DAYS: "mon,tue,wed,thu,fri,sat,sun", DOCK_FINNISH_HOLIDAYS: "false" };

export async function freeAddress() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { address, port } = probe.address();
  await once(probe.close(), "close");
  return `${address}:${port}`;
}

function newStoreSettings() {
  const { DOCK_TEST_POSTGRES: server, DOCK_TEST_POSTGRES_BIN: programs = "" } = process.env;
  if (!server) return {};
  const name = `e2e_${randomBytes(8).toString("hex")}`;
  execFileSync(path.join(programs, "createdb"), [`--maintenance-db=${server}/postgres`, name]);
  return { DOCK_DATABASE_URL: `${server}/${name}` };
}

export class Dock {
  #folder = mkdtempSync(path.join(tmpdir(), "dock-e2e-"));
  #settings;
  #server;

  /** An empty store and no server yet. Its folder and server go when test `t` ends. */
  static async create(t, settings = {}) {
    const dock = new Dock();
    t.after(async () => {
      await dock.#server?.stop("SIGKILL");
      rmSync(dock.#folder, { recursive: true });
    });
    dock.#settings = { DOCK_LISTEN: await freeAddress(), ...newStoreSettings(), ...settings };
    return dock;
  }

  /** Serves products.csv. */
  static async serve(t, settings = {}) {
    const dock = await Dock.create(t, { ...OPEN_DAILY, ...settings });
    dock.run("import", "products", path.join(import.meta.dirname, "products.csv"));
    await dock.start("serve");
    return dock;
  }

  /** Starts `serve` or `demo`, perhaps through a `launcher`, and gives what it prints once it is ready. */
  async start(command, launcher = []) {
    const [program, ...args] = [...launcher, BINARY, command, "--json"];
    this.#server = new JsonProcess(program, args, this.#processOptions());
    const greeting = await this.#server.read();
    this.url = greeting.url;
    return greeting;
  }

  get server() {
    return this.#server;
  }

  get settings() {
    return this.#settings;
  }

  path(name) {
    return path.join(this.#folder, name);
  }

  async stop() {
    assert.equal(await this.#server.stop("SIGTERM"), 0, "the server stops cleanly");
  }

  /** Runs a command, whatever comes of it. */
  attempt(...args) {
    const { error, status, stdout, stderr } = spawnSync(BINARY, args, { ...this.#processOptions(), encoding: "utf8" });
    assert.ifError(error);
    return { status, stdout, output: stdout + stderr };
  }

  /** Runs a command that must succeed, and gives its JSON. */
  run(...args) {
    const { status, stdout, output } = this.attempt(...args, "--json");
    assert.equal(status, 0, `dock ${args.join(" ")}: ${output}`);
    return JSON.parse(stdout);
  }

  /** As `run`, while the test's own calls go on. */
  async runMeanwhile(...args) {
    return JSON.parse((await promisify(execFile)(BINARY, [...args, "--json"], this.#processOptions())).stdout);
  }

  /** Saves text as it is and anything else as JSON, and gives the file's path. */
  save(name, content) {
    const file = this.path(name);
    writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content));
    return file;
  }

  /** The JSON at a route, which must answer with success. */
  async fetch(route, options) {
    const reply = await fetch(this.url + route, options);
    const text = await reply.text();
    assert.ok(reply.ok, `${route} answered ${reply.status}: ${text}`);
    return JSON.parse(text);
  }

  #processOptions() {
    return { cwd: this.#folder, env: this.#settings };
  }
}
