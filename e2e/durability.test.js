import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually, quoteOf, send } from "./lib/calls.js";
import { Dock } from "./lib/dock.js";
import { auditExactly, Load, NO_LOOKUP_LIMITS, richAgent } from "./lib/load.js";
import { daysLater, psql, sqlite } from "./lib/stores.js";

const KILLS = Number(process.env.DOCK_TEST_KILLS ?? 5);

test(`${KILLS} kills under load lose no acknowledged order, and place none twice`, async (t) => {
  const dock = await Dock.serve(t, NO_LOOKUP_LIMITS);
  const agent = await richAgent(dock, "school");
  const load = new Load(t, [dock], agent);
  for (let kill = 0; kill < KILLS; kill++) {
    await load.more(10);
    await sleep(Math.random() * 30);
    await dock.server.stop("SIGKILL");
    await dock.start("serve");
  }
  await auditExactly(dock, agent, load);
  assert.ok(load.cutOff >= KILLS, "the kills cut calls off");
  t.diagnostic(`${load.orders.length} orders`);
});

/** Leaves SQLite room for a few commits and a part of one. Gives the way to make room again. */
function fillDisk(dock) {
  const limit = (bytes) => execFileSync("prlimit", [`--pid=${dock.server.pid}`, `--fsize=${bytes}:`]);
  limit(statSync(dock.path("dock-data/dock.db-wal")).size + 100_000);
  return () => limit("unlimited");
}

/** What a hosted PostgreSQL does when its disk is full. */
function turnReadOnly(dock) {
  const url = dock.settings.DOCK_DATABASE_URL;
  const [database, maintenance] = [new URL(url).pathname.slice(1), new URL("postgres", url).href];
  psql(maintenance, `ALTER DATABASE ${database} SET default_transaction_read_only = on`);
  psql(maintenance, `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '${database}'`);
  return () => psql(maintenance, `ALTER DATABASE ${database} RESET default_transaction_read_only`);
}

test("a full disk answers writes with 503, still serves reads, and ordering resumes once there is room", async (t) => {
  const dock = await Dock.serve(t, NO_LOOKUP_LIMITS);
  const agent = await richAgent(dock, "school");
  const load = new Load(t, [dock], agent);
  await load.more(10);

  const makeRoom = dock.settings.DOCK_DATABASE_URL ? turnReadOnly(dock) : fillDisk(dock);
  await load.until("writes are refused", () => load.shed >= 100);
  assert.equal((await send(dock, agent, "/orders")).status, 200);
  makeRoom();
  await load.more(20);
  await auditExactly(dock, agent, load);
  assert.equal(load.cutOff, 0);

  const outage = dock.server.log.split("\n").filter((line) => line.includes("the store is unavailable"));
  assert.ok(outage.length > 0 && outage.length < load.shed, "the cause is logged, and not for every call");
  for (const line of outage) assert.match(JSON.parse(line).span.id, /^[0-9a-f]{16}$/);
});

test("old requests and idempotency records are deleted, and orders stay", async (t) => {
  const dock = await Dock.serve(t);
  const agent = await richAgent(dock, "school");
  await agent.order({ MILK: 1 });
  await send(dock, agent, "/quotes", quoteOf({ SKIM: 1 }), { "idempotency-key": "once" });
  let backups = 0;
  const rows = () => {
    const { file } = dock.run("backup", dock.path(`${backups++}.db`));
    const counts = ["requests", "idempotency", "orders"].map((table) => `(SELECT COUNT(*) FROM ${table})`);
    return sqlite(file, { query: `SELECT ${counts}` })[0];
  };
  assert.deepEqual(rows(), [2, 1, 1]);

  await dock.stop();
  await dock.start("serve", daysLater(3));
  await eventually("the sweep has run", () => rows()[0] === 0);
  assert.deepEqual(rows(), [0, 0, 1]);
});
