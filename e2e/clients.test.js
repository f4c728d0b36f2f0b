import assert from "node:assert/strict";
import { test } from "node:test";
import { linesOf, NEXT_WEEK } from "./lib/agent.js";
import { call, connectPython, connectTypeScript, connectTypeScript2025 } from "./lib/clients.js";
import { Dock } from "./lib/dock.js";
import { Kitchen } from "./lib/kitchen.js";

const CLIENTS = [
  { name: "the TypeScript client", connect: connectTypeScript, protocol: "2026-07-28" },
  { name: "the TypeScript client of 2025", connect: connectTypeScript2025, protocol: "2025-11-25" },
  { name: "the Python client", connect: connectPython, protocol: "2026-07-28" },
];

const DOORS = {
  headers: (dock, kitchen) => [`${dock.url}/api/mcp`, kitchen.agent.headers],
  "connector address": (_dock, kitchen) => [kitchen.issueConnector()],
};

const quote = (client, packs, requestId) =>
  call(client, "request_quote", { requestId, deliverOn: NEXT_WEEK, lines: linesOf(packs) });

async function findsAndOrdersMilk(client) {
  const found = await call(client, "find_products", { text: "milk", requiredClaims: ["lactose_free"] });
  const ids = found.products.map((product) => product.id);
  assert.deepEqual(ids, ["MILK"]);
  const quoted = await quote(client, { MILK: 20 }, found.requestId);
  assert.equal(quoted.quote.totalCents, 3000);
  const { order } = await call(client, "place_order", { requestId: found.requestId });
  assert.deepEqual([order.status, order.totalCents, order.deliverOn], ["committed", 3000, NEXT_WEEK]);
}

async function readsARefusal(client) {
  const { requestId } = await quote(client, { PESTO: 1 });
  const { isError, structuredContent, content } = await client.callTool("place_order", { requestId });
  assert.equal(isError, true);
  assert.equal(structuredContent.error.rule, "forbidden_allergens");
  assert.match(structuredContent.error.message, /Cashew pesto.*nuts/);
  assert.deepEqual(JSON.parse(content[0].text), structuredContent, "a client that shows only text misses nothing");
}

async function isToldToWait(client) {
  const { requestId } = await quote(client, { SALMON: 20 });
  const { order, nextStep } = await call(client, "place_order", { requestId });
  assert.deepEqual([order.status, order.decision.rules[0].rule], ["pending_approval", "per_order_limit"]);
  assert.equal(order.confirmation, undefined);
  assert.match(nextStep, /Head chef/);
}

for (const { name, connect, protocol } of CLIENTS) {
  for (const [door, addressOf] of Object.entries(DOORS)) {
    test(`${name}, by ${door}, orders, reads a refusal and is told to wait`, async (t) => {
      const dock = await Dock.serve(t);
      const client = await connect(t, ...addressOf(dock, await Kitchen.add(dock, "school")));
      assert.equal(client.protocol, protocol);
      assert.ok(client.toolNames.includes("place_order"));

      await findsAndOrdersMilk(client);
      await readsARefusal(client);
      await isToldToWait(client);

      const { orders } = await call(client, "list_orders");
      const statuses = orders.map((order) => order.status);
      assert.deepEqual(statuses, ["pending_approval", "committed"]);
    });
  }
}
