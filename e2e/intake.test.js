import assert from "node:assert/strict";
import { test } from "node:test";
import { itemOf, NEXT_WEEK } from "./lib/agent.js";
import { call, connectPython, connectTypeScript, connectTypeScript2025 } from "./lib/clients.js";
import { Dock } from "./lib/dock.js";
import { Kitchen } from "./lib/kitchen.js";

/** A client that has asked for ten times the kitchen's usual milk. */
async function afterASlip(t, connect, fillIn) {
  const kitchen = await Kitchen.add(await Dock.serve(t), "school");
  kitchen.buysWeekly({ MILK: 20 });
  const client = await connect(t, kitchen.issueConnector(), {}, fillIn);
  const need = { ...itemOf("lactose-free milk", 200, "L"), deliverOn: NEXT_WEEK };
  const { requestId, concerns } = (await call(client, "submit_need", { need })).step;
  const answering = (answer) => ({ requestId, responses: [{ key: concerns[0].key, answer }] });
  const answersRecorded = async () => {
    const { entries } = await kitchen.agent.get(`/ledger?requestId=${requestId}`);
    return entries.filter(({ data }) => data.answersDigest).map(({ data }) => [data.channel, data.verified]);
  };
  return { client, requestId, answering, answersRecorded };
}

for (const [name, connect] of Object.entries({ TypeScript: connectTypeScript, Python: connectPython })) {
  test(`the ${name} client shows a form, whose answer overrules the agent's`, async (t) => {
    const forms = [];
    const { client, requestId, answering, answersRecorded } = await afterASlip(t, connect, (form) => {
      forms.push(form);
      return { action: "accept", content: { [form.requestedSchema.required[0]]: "use_20_L" } };
    });
    await call(client, "respond_to_concerns", answering("confirm"));
    assert.equal(forms.length, 1);
    assert.match(forms[0].message, /did you mean 20 L/);
    const { order } = await call(client, "place_order", { requestId });
    assert.deepEqual([order.status, order.totalCents], ["committed", 3000]);
    assert.deepEqual(await answersRecorded(), [["protocol_elicitation", false]]);
  });

  test(`a form declined in the ${name} client changes nothing`, async (t) => {
    const { client, requestId, answering, answersRecorded } = await afterASlip(t, connect, () => ({
      action: "decline",
    }));
    const declined = await client.callTool("respond_to_concerns", answering("confirm"));
    assert.equal(declined.structuredContent.error.code, "buyer_declined");
    const placed = await client.callTool("place_order", { requestId });
    assert.equal(placed.structuredContent.error.rule, "human_input");
    assert.deepEqual(await answersRecorded(), []);
  });
}

test("the client of 2025 relays a confirmation, which still needs a sign-off", async (t) => {
  const { client, requestId, answering, answersRecorded } = await afterASlip(t, connectTypeScript2025);
  const unanswered = await client.callTool("respond_to_concerns", { requestId });
  assert.equal(unanswered.structuredContent.error.code, "human_answer_required");
  await call(client, "respond_to_concerns", { ...answering("confirm"), by: "the chef" });
  const { order } = await call(client, "place_order", { requestId });
  assert.deepEqual([order.status, order.decision.rules[0].rule], ["pending_approval", "unusual_quantity"]);
  assert.deepEqual(await answersRecorded(), [["relayed", false]]);
});
