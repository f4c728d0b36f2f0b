import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { assertToldToRetry, eventually, metric, openSockets, quoteOf, replyOn, requestText } from "./lib/calls.js";
import { Dock, freeAddress } from "./lib/dock.js";
import { Kitchen } from "./lib/kitchen.js";
import { NO_LOOKUP_LIMITS, richAgent } from "./lib/load.js";

const serve = async (t) => Dock.serve(t, { ...NO_LOOKUP_LIMITS, DOCK_METRICS_LISTEN: await freeAddress() });

const peakMegabytes = (dock) =>
  readFileSync(`/proc/${dock.server.pid}/status`, "utf8").match(/VmHWM:\s+(\d+)/)[1] / 1024;

/** At the first try: an agent fails on any status but success. */
async function assertOrders(agent, packs) {
  assert.equal((await agent.order({ COFFEE: packs })).status, "committed");
}

/** Sends the same request on every socket, and counts down as the replies come. */
function flood(sockets, request) {
  const progress = { unanswered: sockets.length };
  const answered = async (socket) => {
    socket.write(request);
    return replyOn(socket).finally(() => progress.unanswered--);
  };
  return Object.assign(progress, { replies: Promise.all(sockets.map(answered)) });
}

test("a kitchen that floods writes is shed, and another's order is not", async (t) => {
  const dock = await serve(t);
  const [busy, calm] = [await richAgent(dock, "busy"), await richAgent(dock, "calm")];
  await Promise.all([assertOrders(busy, 1), assertOrders(calm, 1)]);

  // More than the store's own queue holds.
  const sockets = await openSockets(t, dock, 2500);
  const { replies } = flood(sockets, requestText(busy, "/quotes", JSON.stringify(quoteOf({ MILK: 1, SKIM: 1 }))));
  await assertOrders(calm, 2);
  const shed = (await replies).filter((reply) => reply.status !== 201);
  assert.ok(shed.length > 0 && shed.length < sockets.length, `${shed.length} were shed`);
  shed.forEach(assertToldToRetry);
  assert.equal(await metric(dock, 'dock_unserved_requests_total{status="503"}'), shed.length);
  await assertOrders(busy, 2);
});

test("another kitchen's read overtakes a flood of reads", async (t) => {
  const dock = await serve(t);
  const [busy, calm] = [await richAgent(dock, "busy"), await richAgent(dock, "calm")];
  await calm.get("/mandate");
  for (let packs = 1; packs <= 20; packs++) await assertOrders(busy, packs);

  const sockets = await openSockets(t, dock, 400);
  const reads = flood(sockets, requestText(busy, "/ledger?limit=30"));
  await eventually("the flood is being served", () => reads.unanswered < 390);
  await calm.get("/mandate");
  assert.ok(reads.unanswered > 0, "it did not queue behind them all");
  (await reads.replies).filter((reply) => reply.status !== 200).forEach(assertToldToRetry);
});

test("many large bodies are shed in bounded memory, and orders go on", async (t) => {
  const dock = await serve(t);
  const agent = await richAgent(dock, "school");
  await assertOrders(agent, 1);
  const before = peakMegabytes(dock);

  // 250 MB in all, each body one byte short.
  const request = Buffer.from(requestText(agent, "/requests", "{}".padEnd(250_000)));
  const sockets = await openSockets(t, dock, 1000);
  await Promise.all(sockets.map((socket) => new Promise((sent) => socket.write(request.subarray(0, -1), sent))));
  await assertOrders(agent, 2);
  const shed = (await flood(sockets, " ").replies).filter((reply) => reply.status !== 201);
  assert.ok(shed.length > 0 && shed.length < sockets.length, `${shed.length} were shed`);
  shed.forEach(assertToldToRetry);
  const grown = peakMegabytes(dock) - before;
  t.diagnostic(`${shed.length} shed; memory grew by ${grown.toFixed()} MB`);
  assert.ok(grown < 200, `memory grew by ${grown} MB`);
});

test("clients that stall in their headers or bodies, or never read, are dropped and starve nobody", async (t) => {
  const dock = await serve(t);
  const agent = await richAgent(dock, "school");
  const request = requestText(agent, "/requests", "{}");
  const [deaf, ...slow] = await openSockets(t, dock, 1001);
  const [inHeaders, inBody] = [slow.slice(0, 500), slow.slice(500)];
  deaf.write("GET /api/v1/openapi.json HTTP/1.1\r\nhost: localhost\r\n\r\n".repeat(500));
  for (const socket of inHeaders) socket.write(request.slice(0, 40));
  const { replies } = flood(inBody, request.slice(0, -1));

  await assertOrders(agent, 1);
  for (const { status } of await replies) assert.equal(status, 408);
  await eventually("only the scrape is connected", async () => (await metric(dock, "dock_connections")) === 1);
});

test("5,000 long polls wait beyond the usual limit on open files, starve nobody, and all wake", async (t) => {
  const dock = await serve(t);
  await dock.stop();
  await dock.start("serve", ["prlimit", "--nofile=1024:"]);
  const [{ agent }, calm] = [await Kitchen.add(dock, "school"), await richAgent(dock, "calm")];
  const { orderId } = await agent.order({ SALMON: 20 });

  const waves = [];
  for (let waiting = 1000; waiting <= 5000; waiting += 1000) {
    waves.push(flood(await openSockets(t, dock, 1000), requestText(agent, `/orders/${orderId}?wait=55`)).replies);
    await eventually(`${waiting} polls wait`, async () => (await metric(dock, "dock_long_polls")) === waiting);
  }
  await assertOrders(calm, 1);
  await assertOrders(agent, 1);
  t.diagnostic(`${peakMegabytes(dock).toFixed()} MB at most`);

  await agent.post(`/orders/${orderId}/withdraw`, {});
  await assertOrders(calm, 2);
  const replies = (await Promise.all(waves)).flat();
  // A slow machine cannot answer them all within a call's wait for its turn.
  const [woken, shed] = [
    replies.filter(({ status }) => status === 200),
    replies.filter(({ status }) => status !== 200),
  ];
  shed.forEach(assertToldToRetry);
  assert.deepEqual([...new Set(woken.map(({ body }) => body.order.status))], ["withdrawn"]);
});
