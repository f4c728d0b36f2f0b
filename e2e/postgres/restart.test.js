import assert from "node:assert/strict";
import { test } from "node:test";
import { assertToldToRetry, send } from "../lib/calls.js";
import { Dock } from "../lib/dock.js";
import { auditExactly, Load, NO_LOOKUP_LIMITS, richAgent } from "../lib/load.js";
import { OwnPostgres } from "../lib/stores.js";

test("while PostgreSQL is down calls get 503, and ordering resumes unaided with nothing lost", async (t) => {
  const postgres = await OwnPostgres.start(t);
  const url = postgres.url.replace("dock@", "dock:unlogged-password@");
  const dock = await Dock.serve(t, { ...NO_LOOKUP_LIMITS, DOCK_DATABASE_URL: url });
  const agent = await richAgent(dock, "school");
  const probes = () => Promise.all(["/healthz", "/readyz"].map(async (path) => (await fetch(dock.url + path)).status));
  const load = new Load(t, [dock], agent);

  // A clean stop, and then a crash.
  for (const mode of ["fast", "immediate"]) {
    await load.more(20);
    assert.deepEqual(await probes(), [200, 200]);
    postgres.control("stop", "--mode", mode);
    assertToldToRetry(await send(dock, agent, "/orders"));
    assert.deepEqual(await probes(), [200, 503]);
    postgres.control("start");
  }
  await load.more(20);
  await auditExactly(dock, agent, load);
  assert.equal(load.cutOff, 0);
  assert.match(dock.server.log, /the store is unavailable/);
  assert.doesNotMatch(dock.server.log, /unlogged-password/);
});
