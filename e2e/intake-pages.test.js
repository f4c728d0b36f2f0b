import assert from "node:assert/strict";
import { test } from "node:test";
import { daysFromNow, itemOf, NEXT_WEEK } from "./lib/agent.js";
import { Dock } from "./lib/dock.js";
import { Kitchen } from "./lib/kitchen.js";
import { Phone } from "./lib/phone.js";

const TENFOLD = itemOf("lactose-free milk", 200, "L");
const WITHOUT_AMOUNTS = { items: [itemOf("coffee"), itemOf("SALMON")] };

async function regularKitchen(t) {
  const dock = await Dock.serve(t);
  const [kitchen, phone] = await Promise.all([Kitchen.add(dock, "school"), Phone.open(t)]);
  kitchen.buysWeekly({ MILK: 20 });
  await phone.enrol(kitchen.inviteApprover());
  const submit = (need) => kitchen.agent.post("/intake", { need: { deliverOn: NEXT_WEEK, ...need } });
  return { dock, agent: kitchen.agent, phone, submit };
}

test("a buyer signs in from the answer link, confirms with one tap, and needs no sign-off", async (t) => {
  const { agent, phone, submit } = await regularKitchen(t);
  await phone.press("Sign out");
  const { answerUrl, step } = await submit(TENFOLD);

  await phone.visit(answerUrl);
  assert.match(await phone.text(), /will still need a sign-off/);
  assert.equal(await phone.page.locator(".place").count(), 0, "a wholesaler without a name is not named");
  await phone.press("Sign in");
  assert.equal(phone.page.url(), answerUrl);
  assert.doesNotMatch(await phone.text(), /sign-off/);
  await phone.press("Yes, that is what I meant");
  assert.match(await phone.text(), /Go back to your assistant/);

  const { order } = await agent.post("/orders", { requestId: step.requestId });
  assert.deepEqual([order.status, order.totalCents], ["committed", 30_000]);
});

test("a list's questions are answered together, with a choice or a typed amount", async (t) => {
  const { agent, phone, submit } = await regularKitchen(t);
  const { answerUrl, step } = await submit(WITHOUT_AMOUNTS);
  await phone.visit(answerUrl);
  assert.equal(await phone.page.getByRole("radio", { checked: true }).count(), 0);

  const [coffee, salmon] = await phone.page.getByRole("radiogroup").all();
  await coffee.getByLabel("Another amount").check();
  await coffee.getByRole("textbox").fill("3");
  await coffee.getByRole("combobox").selectOption("kg");
  await salmon.getByLabel(/^\s*2 ×/).check();
  await phone.press("Send answers");

  const { options, quote } = (await agent.get(`/intake/${step.requestId}`)).step;
  assert.equal((quote ?? options[0]).totalCents, 3 * 2000 + 2 * 3000);
});

test("a rule stated on the phone holds an order, until it is removed", async (t) => {
  const { agent, phone } = await regularKitchen(t);
  await phone.press("Memory", "link");
  assert.match(await phone.text(), /No rules yet.*Lactose-free milk.*20 packs.*Weekly/s);
  await phone.page.getByLabel("Which products?").fill("dark roast coffee");
  await phone.page.getByLabel("At most so much").check();
  await phone.page.getByRole("textbox", { name: "Amount" }).fill("2");
  await phone.page.getByLabel("Unit").selectOption("kg");
  await phone.press("Save rule");
  assert.match(await phone.text(), /At most 2 kg of “dark roast coffee” for one day.*Dark roast coffee/s);

  await phone.visit((await agent.order({ COFFEE: 3 })).approval.url);
  assert.match(await phone.text(), /breaks the kitchen’s own rule: At most 2 kg/);
  await phone.press("Memory", "link");
  await phone.press("Remove");
  assert.equal((await agent.order({ COFFEE: 4 })).status, "committed");
});

test("both pages fit a phone and log no error, in every language", async (t) => {
  const { dock, phone, submit } = await regularKitchen(t);
  await phone.press("Memory", "link");
  await phone.page.getByLabel("Which products?").fill("SALMON");
  await phone.page.getByLabel("Never order them").check();
  await phone.press("Save rule");
  const tooLate = { ...itemOf("coffee", 1, "kg"), deliverOn: undefined, deliverBy: daysFromNow(0) };
  const needs = [TENFOLD, tooLate, itemOf("SALMON", 1, "kg"), itemOf("coffee"), WITHOUT_AMOUNTS];
  const links = (await Promise.all(needs.map(submit))).map((reply) => reply.answerUrl);

  for (const language of ["fi", "sv", "en"]) {
    for (const url of [...links, `${dock.url}/answered`, `${dock.url}/k/memory`]) {
      await phone.visit(`${url}?lang=${language}`);
      assert.equal(await phone.page.locator("html").getAttribute("lang"), language);
      assert.doesNotMatch(await phone.text(), /\b(answer|ask|choice|memory|rule|stated|unit)-/, "a message is missing");
    }
  }
});
