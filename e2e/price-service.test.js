import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { test } from "node:test";
import { assertToldToRetry, quoteOf, send } from "./lib/calls.js";
import { Dock, ROOT } from "./lib/dock.js";
import { Kitchen } from "./lib/kitchen.js";

test("the example price service sets an order's price, and nothing is quoted once it is gone", async (t) => {
  const prices = (await Dock.create(t)).save("prices.csv", "id,price,stock\nMILK,1.23,40\n");
  const token = { DOCK_PRICE_SERVICE_TOKEN: "between-the-two" };
  const example = path.join(ROOT, "examples/price_service.py");
  const service = spawn("python3", [example, prices, "0"], { env: { ...process.env, ...token } });
  t.after(() => service.kill());
  const url = String(await once(service.stdout, "data")).trim();
  const dock = await Dock.serve(t, { DOCK_PRICE_SERVICE_URL: url, ...token });
  const { agent } = await Kitchen.add(dock, "school");

  const order = await agent.order({ MILK: 2 });
  assert.deepEqual([order.status, order.totalCents], ["committed", 246]);

  service.kill();
  await once(service, "close");
  assertToldToRetry(await send(dock, agent, "/quotes", quoteOf({ MILK: 3 })));
});
