import assert from "node:assert/strict";
import { test } from "node:test";
import { Agent } from "./lib/agent.js";
import { call, connectTypeScript } from "./lib/clients.js";
import { Dock } from "./lib/dock.js";
import { Phone } from "./lib/phone.js";

async function orderMilk(client) {
  const { requestId, products } = await call(client, "find_products", { text: "lactose-free milk" });
  const milk = products.find((product) => !product.notAllowed);
  await call(client, "request_quote", { requestId, lines: [{ productId: milk.id, quantity: 2 }] });
  return (await call(client, "place_order", { requestId })).order;
}

const credentialsOf = ({ kitchens }) => kitchens.map(({ id, mandate, connectorUrl }) => [id, mandate, connectorUrl]);

test("the demo serves two kitchens, and keeps their orders, mandates and addresses over a restart", async (t) => {
  const dock = await Dock.create(t);
  const first = await dock.start("demo");
  assert.deepEqual(first.kitchens.map(({ id }) => id).sort(), ["kaari", "laakso"]);
  const placed = new Map();
  for (const kitchen of first.kitchens) {
    const order = await orderMilk(await connectTypeScript(t, kitchen.connectorUrl));
    assert.equal(order.status, "committed");
    placed.set(kitchen, order);
  }

  await dock.stop();
  assert.deepEqual(credentialsOf(await dock.start("demo")), credentialsOf(first));

  for (const [kitchen, order] of placed) {
    const { orderId } = order;
    const client = await connectTypeScript(t, kitchen.connectorUrl);
    assert.deepEqual((await call(client, "get_order", { orderId })).order, order);
    assert.deepEqual((await new Agent(dock, kitchen).get(`/orders/${orderId}`)).order, order);
    const { receipt } = dock.run("verify", "receipt", dock.save("order.json", { order }), "--url", dock.url);
    assert.equal(receipt.kitchen, kitchen.id);
  }
});

test("each invite that the demo prints makes a passkey for its kitchen", async (t) => {
  const dock = await Dock.create(t);
  const [{ kitchens }, phone] = await Promise.all([dock.start("demo"), Phone.open(t)]);
  for (const { id, inviteUrl } of kitchens) {
    await phone.enrol(inviteUrl);
    assert.match(await phone.page.getByRole("banner").innerText(), new RegExp(id, "i"));
    await phone.press("Sign out");
  }
});
