import assert from "node:assert/strict";
import { test } from "node:test";
import { openToken } from "../lib/audit.js";
import { eventually, metric, quoteOf, send } from "../lib/calls.js";
import { Dock, freeAddress } from "../lib/dock.js";
import { Kitchen } from "../lib/kitchen.js";
import { auditExactly, ledgerPages, Load, NO_LOOKUP_LIMITS, richAgent } from "../lib/load.js";
import { daysLater } from "../lib/stores.js";

async function twoNodes(t, settings = NO_LOOKUP_LIMITS) {
  const first = await Dock.serve(t, settings);
  assert.ok(first.settings.DOCK_DATABASE_URL, "these tests run under scripts/with-postgres");
  const own = { DOCK_LISTEN: await freeAddress(), DOCK_METRICS_LISTEN: await freeAddress() };
  const second = await Dock.create(t, { ...first.settings, ...own, DOCK_PUBLIC_URL: first.url });
  await second.start("serve");
  return [first, second];
}

const times = (count, make) => Promise.all(Array.from({ length: count }, (_, nth) => make(nth)));

function tally(replies) {
  const counts = {};
  for (const { body } of replies) {
    const outcome = body.error?.rule ?? body.order?.status ?? "ok";
    counts[outcome] = (counts[outcome] ?? 0) + 1;
  }
  return counts;
}

/** Quotes each basket on one node, and then places them all at once, each on the other node. */
async function race(nodes, count, agentOf, packsOf) {
  const quotes = await times(count, (nth) => send(nodes[nth % 2], agentOf(nth), "/quotes", quoteOf(packsOf(nth))));
  const place = (nth) => send(nodes[1 - (nth % 2)], agentOf(nth), "/orders", { requestId: quotes[nth].body.requestId });
  return times(count, place);
}

test("two nodes act as one", async (t) => {
  const nodes = await twoNodes(t);
  const [first, second] = nodes;

  await t.test("for a budget", async () => {
    const { agent } = await Kitchen.add(first, "budget", { perOrderLimitCents: 1e6, weeklyBudgetCents: 60_000 });
    // Each basket differs and costs €120.
    const basket = (nth) => ({ MILK: 2 * (nth + 1), SKIM: 120 - 3 * (nth + 1) });
    assert.deepEqual(tally(await race(nodes, 30, () => agent, basket)), { committed: 5, weekly_budget: 25 });
  });

  await t.test("for stock that kitchens share", async () => {
    first.run("import", "products", first.save("stock.csv", "id,stock\nCOFFEE,3\n"));
    const agents = await times(8, (nth) => richAgent(first, `stock${nth}`));
    const [agentOf, onePack] = [(nth) => agents[nth], () => ({ COFFEE: 1 })];
    assert.deepEqual(tally(await race(nodes, 8, agentOf, onePack)), { committed: 3, out_of_stock: 5 });
  });

  await t.test("for a quote, which buys once", async () => {
    const agent = await richAgent(first, "replay");
    const { requestId } = await agent.post("/quotes", quoteOf({ MILK: 1 }));
    const replies = await times(10, (nth) => send(nodes[nth % 2], agent, "/orders", { requestId }));
    assert.deepEqual(tally(replies), { committed: 1, quote_replay: 9 });
  });

  await t.test("for a new signing key", async () => {
    const agent = await richAgent(first, "keys");
    const before = await agent.order({ MILK: 1 });
    const { kid } = first.run("keys", "rotate");
    for (const node of nodes) {
      const checkpoint = await eventually("the new key signs", async () => {
        const { checkpoint } = (await send(node, agent, "/ledger")).body;
        return JSON.parse(Buffer.from(checkpoint.split(".")[0], "base64url")).kid === kid && checkpoint;
      });
      const jwks = (await send(node === first ? second : first, agent, "/keys")).body;
      await openToken(checkpoint, "checkpoint+jws", jwks);
      await openToken(before.confirmation, "order+jws", jwks);
    }
  });

  await t.test("for a retired mandate and a revoked connector, at once", async () => {
    first.run("kitchen", "add", "revoked", "--name", "Revoked");
    const terms = { kitchen: "revoked", sub: "buyer", perOrderLimitCents: 1, weeklyBudgetCents: 1 };
    const mandate = first.attempt("mandate", "sign", first.save("terms.json", terms)).stdout.trim();
    const agent = { headers: { authorization: `Bearer ${mandate}`, "dock-agent-id": "buyer" } };
    const { pathname } = new URL(first.run("connector", "issue", "revoked").url);
    const connectorIsKnown = async (node) =>
      (await fetch(`http://${node.settings.DOCK_LISTEN}${pathname}`)).status !== 404;
    const readMandates = async () => tally(await times(2, (nth) => send(nodes[nth], agent, "/mandate")));
    assert.deepEqual(await Promise.all(nodes.map(connectorIsKnown)), [true, true]);
    assert.deepEqual(await readMandates(), { ok: 2 });

    first.run("connector", "revoke", "revoked");
    assert.deepEqual(await Promise.all(nodes.map(connectorIsKnown)), [false, false]);
    first.run("mandate", "revoke", "revoked");
    assert.deepEqual(await readMandates(), { mandate_window: 2 });
  });

  await t.test("for a changed catalogue", async () => {
    const agent = await richAgent(first, "prices");
    first.run("import", "products", first.save("prices.csv", "id,price\nSKIM,1.23\n"));
    for (const node of nodes) {
      const quote = async () => (await send(node, agent, "/quotes", quoteOf({ SKIM: 1 }))).body.quote;
      await eventually("the new price is quoted", async () => (await quote()).totalCents === 123);
    }
  });

  await t.test("for a long poll", async () => {
    const { agent } = await Kitchen.add(first, "polling");
    const { orderId } = await agent.order({ SALMON: 20 });
    const poll = send(second, agent, `/orders/${orderId}?wait=55`);
    await eventually("the poll waits", () => metric(second, "dock_long_polls"));
    await agent.post(`/orders/${orderId}/withdraw`, {});
    assert.equal((await poll).body.order.status, "withdrawn");
  });
});

test("two nodes share one lookup allowance", async (t) => {
  const nodes = await twoNodes(t, { DOCK_LIVE_LOOKUPS_PER_HOUR: "5" });
  const agent = await richAgent(nodes[0], "school");
  const replies = await times(12, (nth) => send(nodes[nth % 2], agent, "/availability", { productIds: ["MILK"] }));
  assert.deepEqual(tally(replies), { ok: 5, live_lookup_limit: 7 });
});

test("when two nodes find the same orders overdue, each expiry is recorded once", async (t) => {
  const nodes = await twoNodes(t);
  const { agent } = await Kitchen.add(nodes[0], "school", { perOrderLimitCents: 0, weeklyBudgetCents: 1e9 });
  const waiting = await times(60, (nth) => agent.order({ MILK: nth + 1 }));
  await Promise.all(nodes.map((node) => node.stop()));
  const later = daysLater(9);
  await Promise.all(nodes.map((node) => node.start("serve", later)));

  const entries = (await ledgerPages(nodes[1], agent)).flatMap((page) => page.entries);
  const idsOf = (orders) => orders.map((order) => order.orderId).sort();
  const expiries = entries.filter((entry) => entry.actor === "dock").map((entry) => entry.data);
  assert.deepEqual(idsOf(expiries), idsOf(waiting));
});

test("killing one of two nodes midway loses nothing, and the other serves on", async (t) => {
  const nodes = await twoNodes(t);
  const agent = await richAgent(nodes[0], "school");
  const load = new Load(t, nodes, agent);
  await load.more(20);
  await nodes[1].server.stop("SIGKILL");
  await load.more(20);
  await auditExactly(nodes[0], agent, load);
  assert.ok(load.cutOff > 0);
});
