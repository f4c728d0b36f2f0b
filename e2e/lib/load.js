// Agents that keep ordering through any trouble, and the audit of what they leave behind.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { auditChain, openToken } from "./audit.js";
import { assertToldToRetry, eventually, quoteOf, send } from "./calls.js";
import { Kitchen } from "./kitchen.js";

const BUYERS = 8;

export const NO_LOOKUP_LIMITS = {
  DOCK_LIVE_LOOKUPS_PER_HOUR: "100000",
  DOCK_LIVE_PRODUCTS_PER_HOUR: "100000",
  DOCK_QUOTED_PRODUCTS_PER_DAY: "100000",
};

export async function richAgent(dock, kitchenId) {
  return (await Kitchen.add(dock, kitchenId, { perOrderLimitCents: 1e11, weeklyBudgetCents: 1e11 })).agent;
}

export class Load {
  /** Every order that Dock has acknowledged. */
  orders = [];
  /** Calls that got no answer. */
  cutOff = 0;
  /** Calls that were told to come back. */
  shed = 0;
  #state = "running";
  #begun = 0;
  #buyers;

  /** Orders for `agent` through all of `nodes`, until it is stopped or test `t` ends. */
  constructor(t, nodes, agent) {
    t.after(() => (this.#state = "abandoned"));
    this.#buyers = Promise.all(Array.from({ length: BUYERS }, () => this.#buy(nodes, agent)));
  }

  /** Waits for `condition`, and fails as soon as a buyer does. */
  until(what, condition) {
    return Promise.race([this.#buyers, eventually(what, () => this.#state !== "running" || condition())]);
  }

  more(count) {
    const wanted = this.orders.length + count;
    return this.until(`${count} more orders are placed`, () => this.orders.length >= wanted);
  }

  /** Lets each buyer finish its order, and gives them all. */
  async stop() {
    this.#state = "stopping";
    await this.#buyers;
    return this.orders;
  }

  async #buy(nodes, agent) {
    while (this.#state === "running") {
      // No two alike, or they would wait as duplicates.
      const nth = this.#begun++;
      const packs = { MILK: 1 + (nth % 100), SKIM: 1 + Math.floor(nth / 100) };
      const { requestId } = await this.#insist(nodes, agent, "/quotes", quoteOf(packs));
      this.orders.push((await this.#insist(nodes, agent, "/orders", { requestId })).order);
    }
  }

  /** Repeats a call under one idempotency key, as a careful client would. */
  #insist(nodes, agent, route, body) {
    const key = { "idempotency-key": randomUUID() };
    return eventually(`${route} is answered`, async () => {
      if (this.#state === "abandoned") return {};
      const node = nodes[Math.floor(Math.random() * nodes.length)];
      const reply = await send(node, agent, route, body, key).catch(() => void this.cutOff++);
      if (!reply) return undefined;
      if (reply.status === 201) return reply.body;
      assertToldToRetry(reply);
      this.shed++;
    });
  }
}

async function allPages(node, agent, route, cursor, nextField) {
  const pages = [];
  do {
    const from = pages.length ? `&${cursor}=${pages.at(-1)[nextField]}` : "";
    const { status, body } = await send(node, agent, route + from);
    assert.equal(status, 200, JSON.stringify(body));
    pages.push(body);
  } while (pages.at(-1)[nextField]);
  return pages;
}

export const ledgerPages = (node, agent) => allPages(node, agent, "/ledger?limit=1000", "after", "nextAfter");

/**
 * Checks that `node` has each of the `acknowledged` orders, that their receipts verify and pin its ledger, and that
 * its orders, ledger and budget agree. Gives the orders that it has.
 */
export async function auditBooks(node, agent, acknowledged) {
  const jwks = await node.fetch("/.well-known/jwks.json");
  const pages = await ledgerPages(node, agent);
  const entries = pages.flatMap((page) => page.entries);
  assert.deepEqual((await openToken(pages.at(-1).checkpoint, "checkpoint+jws", jwks)).head, auditChain(entries));

  const listed = await allPages(node, agent, "/orders?limit=100", "before", "nextBefore");
  const stored = new Map(listed.flatMap((page) => page.orders).map((order) => [order.orderId, order]));
  for (const { orderId, totalCents, confirmation } of acknowledged) {
    assert.deepEqual(
      [stored.get(orderId)?.status, stored.get(orderId)?.totalCents],
      ["committed", totalCents],
      orderId,
    );
    const { ledger } = await openToken(confirmation, "order+jws", jwks);
    assert.equal(entries[ledger.seq - 1].hash, ledger.hash);
  }
  const recorded = new Set(entries.map((entry) => entry.data.orderId).filter(Boolean));
  assert.deepEqual([...recorded].sort(), [...stored.keys()].sort());
  const orders = [...stored.values()];
  const totalCents = orders.reduce((sum, order) => sum + order.totalCents, 0);
  assert.equal((await send(node, agent, "/mandate")).body.budget.spentCents, totalCents);
  return orders;
}

/** Stops `load`, and checks that `node` has exactly its orders: none lost, and none placed twice. */
export async function auditExactly(node, agent, load) {
  const acknowledged = await load.stop();
  assert.equal((await auditBooks(node, agent, acknowledged)).length, acknowledged.length);
}
