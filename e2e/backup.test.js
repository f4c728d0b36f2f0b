import assert from "node:assert/strict";
import { copyFileSync, existsSync, readdirSync, readFileSync, statSync, truncateSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { quoteOf, send } from "./lib/calls.js";
import { Dock, OPEN_DAILY, ROOT } from "./lib/dock.js";
import { auditBooks, auditExactly, Load, NO_LOOKUP_LIMITS, richAgent } from "./lib/load.js";
import { sqlite } from "./lib/stores.js";

const EMBEDDED = { DOCK_DATABASE_URL: "" };

function assertFails(dock, args, reason) {
  const { status, output } = dock.attempt(...args);
  assert.equal(status, 1, output);
  assert.match(output, reason);
}

// Under scripts/with-postgres, these are the move to PostgreSQL and the way back.
for (const [way, from, to] of [
  ["from SQLite", EMBEDDED, {}],
  ["into SQLite", {}, EMBEDDED],
]) {
  test(`a backup made under load restores ${way}, with its ledger, receipts and keys`, async (t) => {
    const dock = await Dock.serve(t, { ...NO_LOOKUP_LIMITS, ...from });
    const agent = await richAgent(dock, "school");
    const load = new Load(t, [dock], agent);
    // Enough for the ledger to be copied in several parts.
    await load.more(110);
    const before = [...load.orders];
    const { file, rows } = await dock.runMeanwhile("backup", dock.path("backup.db"));
    await load.more(5);
    await auditExactly(dock, agent, load);
    assert.equal(load.shed + load.cutOff, 0, "no call notices the backup");
    assert.equal(statSync(file).mode & 0o777, 0o600);

    const restored = await Dock.create(t, { ...OPEN_DAILY, ...NO_LOOKUP_LIMITS, ...to });
    assert.deepEqual(restored.run("restore", file), { rows });
    await restored.start("serve");
    await auditBooks(restored, agent, before);
    const { requestId } = (await send(restored, agent, "/quotes", quoteOf({ COFFEE: 1 }))).body;
    await auditBooks(restored, agent, [(await send(restored, agent, "/orders", { requestId })).body.order]);
  });
}

test("a backup needs a store, never overwrites, and leaves nothing when it fails", async (t) => {
  const dock = await Dock.create(t);
  assertFails(dock, ["backup", "early.db"], /there is no store here|"migrations" does not exist/);
  assert.deepEqual(readdirSync(dock.path(".")), []);

  dock.run("kitchen", "add", "school", "--name", "School");
  const taken = dock.save("taken.db", "precious");
  assertFails(dock, ["backup", taken], /never overwrites/);
  assert.equal(readFileSync(taken, "utf8"), "precious");
});

test("a restore is all or nothing, and only into an empty store", async (t) => {
  const [source, target] = [await Dock.create(t), await Dock.create(t)];
  source.run("kitchen", "add", "school", "--name", "School");
  const { file } = source.run("backup", source.path("good.db"));
  const spoilt = (name, spoil) => {
    copyFileSync(file, source.path(name));
    spoil(source.path(name));
    return source.path(name);
  };
  const changed = (name, script) => spoilt(name, (copy) => sqlite(copy, { script }));

  for (const [bad, reason] of [
    [source.path("missing.db"), /not a whole backup/],
    [source.save("text.db", "id,name\n"), /not a whole backup/],
    [spoilt("cut.db", (copy) => truncateSync(copy, statSync(copy).size / 2)), /not a whole backup/],
    [changed("newer.db", "INSERT INTO migrations SELECT MAX(version) + 1 FROM migrations"), /use a newer Dock/],
    [changed("late-fault.db", "INSERT INTO spent_nonces VALUES ('n', 'not a number')"), /cannot be read/],
  ]) {
    assertFails(target, ["restore", bad], reason);
  }
  assert.equal(existsSync(source.path("missing.db")), false);

  target.run("restore", file);
  assert.deepEqual(target.run("kitchen", "list"), source.run("kitchen", "list"));
  assertFails(target, ["restore", file], /not empty/);
});

test("a backup with the first schema is restored and migrated", async (t) => {
  const dock = await Dock.create(t);
  const schema = readFileSync(path.join(ROOT, "crates/dock-store/migrations/001_orders.sql"), "utf8");
  const script = `${schema.replaceAll(" CLUSTERED;", ";")}
    CREATE TABLE migrations (version BIGINT PRIMARY KEY);
    INSERT INTO migrations VALUES (1);
    INSERT INTO history VALUES ('school', '2026-01-05', 'MILK', 7);`;
  sqlite(dock.path("old.db"), { script });
  dock.run("restore", "old.db");

  const { file } = dock.run("backup", dock.path("new.db"));
  assert.deepEqual(sqlite(file, { query: "SELECT packs, (SELECT COUNT(*) FROM people) FROM history" }), [[7, 0]]);
});
