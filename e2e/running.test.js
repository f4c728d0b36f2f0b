import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, metric, openSockets, quoteOf, replyOn, requestText, send } from "./lib/calls.js";
import { connectTypeScript } from "./lib/clients.js";
import { Dock, freeAddress } from "./lib/dock.js";
import { Kitchen } from "./lib/kitchen.js";

const logOf = (dock) => dock.server.log.trim().split("\n").map(JSON.parse);

test("a stop answers long polls, finishes the order in hand, and takes no more", async (t) => {
  const dock = await Dock.serve(t, { DOCK_METRICS_LISTEN: await freeAddress() });
  const { agent } = await Kitchen.add(dock, "school");
  const waiting = await agent.order({ SALMON: 20 });
  const { requestId } = await agent.post("/quotes", quoteOf({ MILK: 1 }));
  const request = requestText(agent, "/orders", JSON.stringify({ requestId }));
  const [inHand] = await openSockets(t, dock, 1);
  inHand.write(request.slice(0, -1));
  const poll = send(dock, agent, `/orders/${waiting.orderId}?wait=55`);
  await eventually("the poll waits", () => metric(dock, "dock_long_polls"));

  const stopped = dock.stop();
  assert.equal((await poll).body.order.status, "pending_approval");
  await eventually("connections are refused", () => openSockets(t, dock, 1).then(() => false, Boolean));
  inHand.write(request.slice(-1));
  const { order } = (await replyOn(inHand)).body;
  await stopped;

  await dock.start("serve");
  assert.equal((await agent.get(`/orders/${order.orderId}`)).order.status, "committed");
});

test("metrics are served on their own address, and nothing else is", async (t) => {
  const dock = await Dock.serve(t, { DOCK_METRICS_LISTEN: await freeAddress() });
  const { agent } = await Kitchen.add(dock, "school");
  await agent.order({ MILK: 1 });
  await assert.rejects(agent.order({ PESTO: 1 }), /forbidden_allergens/);

  assert.equal(await metric(dock, 'dock_calls_total{operation="place_order",outcome="ok"}'), 1);
  assert.equal(await metric(dock, 'dock_calls_total{operation="place_order",outcome="refused"}'), 1);
  assert.equal(await metric(dock, 'dock_call_seconds_bucket{operation="place_order",le="+Inf"}'), 2);
  assert.equal((await fetch(`${dock.url}/metrics`)).status, 404);
  assert.equal((await fetch(`http://${dock.settings.DOCK_METRICS_LISTEN}/api/v1/keys`)).status, 404);
});

test("by default only trouble is logged, under the id that its reply carries", async (t) => {
  const dock = await Dock.serve(t, { DOCK_LIVE_LOOKUPS_PER_HOUR: "1" });
  const { agent } = await Kitchen.add(dock, "school");
  const lookUp = (productId) => send(dock, agent, "/availability", { productIds: [productId] });
  const [served, limited] = [await lookUp("MILK"), await lookUp("SKIM")];
  assert.deepEqual([served.status, limited.status], [200, 429]);
  assert.ok(Number(limited.headers.get("retry-after")) >= 1);
  assert.match(served.headers.get("x-request-id"), /^[0-9a-f]{16}$/);
  const client = await connectTypeScript(t, `${dock.url}/api/mcp`, agent.headers);
  await client.callTool("check_availability", { productIds: ["SKIM"] });
  await dock.stop();

  const lines = logOf(dock).filter((line) => line.span);
  assert.deepEqual(
    lines.map(({ route, status }) => `${route} ${status}`),
    ["POST /api/v1/availability 429", "MCP check_availability 429"],
  );
  assert.equal(lines[0].span.id, limited.headers.get("x-request-id"));
});

test("the access log has every request and no secret", async (t) => {
  const dock = await Dock.serve(t, { DOCK_ACCESS_LOG: "true" });
  const kitchen = await Kitchen.add(dock, "school");
  const { answerUrl } = await kitchen.agent.post("/intake", { need: { item: { text: "coffee" } } });
  const links = [kitchen.issueConnector(), kitchen.inviteApprover(), answerUrl];
  const secrets = [...links.map((link) => link.split("/").at(-1)), kitchen.agent.mandate.split(".").at(-1)];

  await kitchen.agent.order({ MILK: 1 });
  await (await connectTypeScript(t, links[0])).callTool("list_orders", {});
  const misplaced = secrets.flatMap((secret) => [`${dock.url}/${secret}`, `${dock.url}/healthz?token=${secret}`]);
  const ids = [];
  for (const url of [...links, `${links[1]}/challenge`, ...misplaced]) {
    const reply = await fetch(url, { headers: { referer: links[1], cookie: `session=${secrets[0]}` } });
    await reply.text();
    ids.push(reply.headers.get("x-request-id"));
  }
  await dock.stop();

  const routes = new Map(logOf(dock).map((line) => [line.span?.id, line.route]));
  assert.ok(ids.every((id) => routes.has(id)));
  const masked = links.map((_, index) => routes.get(ids[index]));
  assert.deepEqual(masked, ["GET /api/mcp/c/*", "GET /invite/*", "GET /answer/*"]);
  for (const secret of secrets) assert.ok(!dock.server.log.includes(secret.slice(-12)), `${secret} is logged`);
});
