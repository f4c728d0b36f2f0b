import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Webhook } from "standardwebhooks";
import { eventually } from "./lib/calls.js";
import { Dock, freeAddress } from "./lib/dock.js";
import { Kitchen } from "./lib/kitchen.js";

const newSecret = () => `whsec_${randomBytes(32).toString("base64")}`;

/** A Dock that signs with an old and a new secret, and its receiver, which is down until `listen`. */
async function start(t) {
  const [address, secrets, attempts] = [await freeAddress(), [newSecret(), newSecret()], []];
  const settings = { DOCK_WEBHOOK_URL: `http://${address}/orders`, DOCK_WEBHOOK_SECRET: secrets.join(" ") };
  const dock = await Dock.serve(t, settings);
  const { agent } = await Kitchen.add(dock, "school");
  const listen = async (answer) => {
    const server = createServer(async (request, response) => {
      const body = await text(request);
      const [event] = secrets.map((secret) => new Webhook(secret).verify(body, request.headers));
      const attempt = { ...event, id: request.headers["webhook-id"], body, at: Date.now() };
      attempts.push(attempt);
      await answer(attempt, response);
    }).listen(Number(address.split(":")[1]), "127.0.0.1");
    t.after(() => server.close().closeAllConnections());
    await once(server, "listening");
  };
  const of = (order) => attempts.filter(({ data }) => data.orderId === order.orderId);
  return { dock, agent, listen, of };
}

test("an order arrives after its receiver was down, then failing, and at once after a restart", async (t) => {
  const { dock, agent, listen, of } = await start(t);
  const order = await agent.order({ MILK: 2 });
  await agent.post(`/orders/${order.orderId}/withdraw`, {});
  await sleep(600);

  let isMended = false;
  await listen((_, response) => response.writeHead(isMended ? 204 : 503, { "retry-after": "3000" }).end());
  await eventually("it is tried again", () => of(order).length);
  await sleep(5500);
  assert.equal(of(order).length, 1, "Retry-After is honoured");
  await dock.stop();
  isMended = true;
  await dock.start("serve");
  await eventually("both events have arrived", () => of(order).length === 3);

  const [refused, committed, withdrawn] = of(order);
  assert.deepEqual([refused.id, refused.body], [committed.id, committed.body]);
  assert.deepEqual([committed.type, withdrawn.type], ["order.committed", "order.withdrawn"]);
  assert.deepEqual(Object.keys(JSON.parse(committed.body)), ["type", "timestamp", "data"]);
  assert.deepEqual(committed.data.lines, order.lines);
});

test("an answer that never comes times out, and holds up no other order", async (t) => {
  const { agent, listen, of } = await start(t);
  let hasHung = false;
  await listen((_, response) => (hasHung ? response.end() : (hasHung = true)));
  const slow = await agent.order({ MILK: 2 });
  await eventually("the first hangs", () => hasHung);
  const quick = await agent.order({ SKIM: 2 });
  await eventually("the second arrives", () => of(quick).length);
  assert.equal(of(slow).length, 1);

  await sleep(15_000);
  await eventually("the first is tried again", () => of(slow).length === 2);
  assert.ok(of(slow)[1].at - of(slow)[0].at >= 15_000, "its claim lasted while it was being sent");
  assert.equal(of(quick).length, 1);
});

test("two nodes send each event once, and one takes over from the other when it is killed", async (t) => {
  const { dock, agent, listen, of } = await start(t);
  let isAnswering = false;
  await listen(async (_, response) => isAnswering && response.end(await sleep(100)));
  const cut = await agent.order({ COFFEE: 1 });
  await eventually("it is being sent", () => of(cut).length);
  const shared = { ...dock.settings, DOCK_DATA: dock.path("dock-data"), DOCK_LISTEN: await freeAddress() };
  await (await Dock.create(t, shared)).start("serve");
  await dock.server.stop("SIGKILL");
  isAnswering = true;
  await eventually("the other node sends it", () => of(cut).length === 2);

  await dock.start("serve");
  const orders = await Promise.all(Array.from({ length: 20 }, (_, index) => agent.order({ MILK: index + 1 })));
  await eventually("all have arrived", () => orders.every((order) => of(order).length));
  await sleep(1000);
  assert.ok(orders.every((order) => of(order).length === 1));
});

test("a URL without a sound secret stops the server, and the secret is not printed", async (t) => {
  const settings = { DOCK_WEBHOOK_URL: `http://${await freeAddress()}/`, DOCK_WEBHOOK_SECRET: "hunter2" };
  const { status, output } = (await Dock.create(t, settings)).attempt("serve");
  assert.equal(status, 1);
  assert.match(output, /DOCK_WEBHOOK_SECRET: it must be whsec_/);
  assert.doesNotMatch(output, /hunter2/);
});
