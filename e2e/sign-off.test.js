import assert from "node:assert/strict";
import { test } from "node:test";
import { call, connectTypeScript } from "./lib/clients.js";
import { Dock } from "./lib/dock.js";
import { Kitchen } from "./lib/kitchen.js";
import { Phone } from "./lib/phone.js";

async function kitchenWithApprover(t) {
  const dock = await Dock.serve(t);
  const [kitchen, phone] = await Promise.all([Kitchen.add(dock, "school"), Phone.open(t)]);
  await phone.enrol(kitchen.inviteApprover());
  return { dock, kitchen, phone };
}

test("an approver who has signed out sees the order only after signing in", async (t) => {
  const { kitchen, phone } = await kitchenWithApprover(t);
  const order = await kitchen.agent.order({ COFFEE: 30 });
  await phone.press("Sign out");

  await phone.visit(order.approval.url);
  assert.deepEqual(await phone.buttons(), ["Sign in"]);
  assert.doesNotMatch(await phone.page.content(), /coffee/i);

  await phone.press("Sign in");
  assert.equal(phone.page.url(), order.approval.url);
  const shown = await phone.text();
  for (const fact of [/Dark roast coffee/, /€600\.00/, /above the €500\.00/, /€1,400\.00 left/]) {
    assert.match(shown, fact);
  }
});

for (const { decision, status, says, spentCents } of [
  { decision: "Approve", status: "committed", says: /The order is placed/, spentCents: 60_000 },
  { decision: "Decline", status: "declined", says: /Nothing was ordered/, spentCents: 0 },
]) {
  test(`"${decision}" on the phone tells the waiting agent that the order is ${status}`, async (t) => {
    const { dock, kitchen, phone } = await kitchenWithApprover(t);
    const client = await connectTypeScript(t, kitchen.issueConnector());
    const { orderId } = await kitchen.agent.order({ SALMON: 20 });

    const decide = async () => {
      await phone.visit(`${dock.url}/k`);
      await phone.press(/€600\.00/, "link");
      await phone.press(decision);
    };
    const [heard] = await Promise.all([call(client, "get_order", { orderId, waitSeconds: 50 }), decide()]);

    assert.equal(heard.order.status, status);
    assert.equal("confirmation" in heard.order, status === "committed");
    assert.match(await phone.text(), says);
    assert.equal((await kitchen.agent.get("/mandate")).budget.spentCents, spentCents);
    await phone.visit(`${dock.url}/k`);
    assert.match(await phone.text(), /Nothing is waiting/);
  });
}

test("the pages fit a phone and log no error, in every language", async (t) => {
  const { dock, kitchen, phone } = await kitchenWithApprover(t);
  await kitchen.agent.order({ MILK: 20 });
  const waiting = await kitchen.agent.order({ SALMON: 20, COFFEE: 5, SKIM: 100 });
  const urls = [...["/", "/k", "/k/orders", "/k/people"].map((route) => dock.url + route), waiting.approval.url];

  for (const language of ["fi", "sv", "en"]) {
    for (const url of urls) {
      await phone.visit(`${url}?lang=${language}`);
      assert.equal(await phone.page.locator("html").getAttribute("lang"), language);
    }
  }
});
