// Reaching around Dock: to its backup files, to PostgreSQL, and to its clock.

import { execFileSync } from "node:child_process";
import { appendFileSync, chownSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { ROOT } from "./dock.js";
import { JsonProcess } from "./process.js";

const output = (program, args, options) => execFileSync(program, args, { encoding: "utf8", ...options }).trim();

const SQLITE = `import json, sqlite3, sys
file = sqlite3.connect(sys.argv[1])
file.executescript(sys.argv[2])
print(json.dumps(file.execute(sys.argv[3]).fetchall()))`;

/** Runs a `script` and then a `query` on an SQLite file, and gives the query's rows. */
export const sqlite = (file, { script = "", query = "" }) =>
  JSON.parse(output("python3", ["-c", SQLITE, file, script, query]));

export const psql = (url, sql) =>
  output(path.join(process.env.DOCK_TEST_POSTGRES_BIN, "psql"), ["-XAtq", "-v", "ON_ERROR_STOP=1", "-c", sql, url]);

/** A launcher for `Dock.start`. The faketime command itself would stand between the server and its signals. */
export function daysLater(days) {
  const library = output("faketime", ["now", "printenv", "LD_PRELOAD"]);
  return ["env", `LD_PRELOAD=${library}`, `FAKETIME=+${days}d`, "FAKETIME_DONT_FAKE_MONOTONIC=1"];
}

const TELL_AND_WAIT = `printf '{"server": "%s", "data": "%s"}\\n' "$DOCK_TEST_POSTGRES" "$DOCK_TEST_POSTGRES_DATA"; cat`;

/** A PostgreSQL for one test alone, which it may therefore stop and reconfigure. */
export class OwnPostgres {
  #data;
  #owner;

  static async start(t) {
    const keeper = new JsonProcess(path.join(ROOT, "scripts/with-postgres"), ["sh", "-c", TELL_AND_WAIT]);
    t.after(() => keeper.finish());
    return new OwnPostgres(await keeper.read());
  }

  constructor({ server, data }) {
    const { uid, gid } = statSync(data);
    [this.url, this.#data, this.#owner] = [`${server}/postgres`, data, { uid, gid }];
  }

  control(...args) {
    const common = ["--silent", "--wait", "-D", this.#data, "--log", path.join(this.#data, "server.log")];
    const program = path.join(process.env.DOCK_TEST_POSTGRES_BIN, "pg_ctl");
    execFileSync(program, [...args, ...common], { ...this.#owner, cwd: "/", stdio: "ignore" });
  }

  /** Restarts with a certificate, and from then on refuses plain connections. */
  requireTls(certificateFile, keyFile) {
    const files = {
      "server.crt": readFileSync(certificateFile),
      "server.key": readFileSync(keyFile),
      "pg_hba.conf": "hostssl all all 127.0.0.1/32 trust\n",
    };
    for (const [name, content] of Object.entries(files)) {
      writeFileSync(path.join(this.#data, name), content, { mode: 0o600 });
      chownSync(path.join(this.#data, name), this.#owner.uid, this.#owner.gid);
    }
    appendFileSync(path.join(this.#data, "postgresql.conf"), "ssl = on\n");
    this.control("restart");
  }
}
