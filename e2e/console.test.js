import assert from "node:assert/strict";
import { test } from "node:test";
import { Dock } from "./lib/dock.js";
import { Kitchen } from "./lib/kitchen.js";
import { Phone } from "./lib/phone.js";

async function consoleWithKitchen(t) {
  const dock = await Dock.serve(t);
  const [kitchen, phone] = await Promise.all([Kitchen.add(dock, "school"), Phone.open(t)]);
  await phone.enrol(dock.run("invite", "staff", "Desk").url);
  return { dock, kitchen, phone, page: phone.page };
}

test("staff walk the console on a phone, in every language", async (t) => {
  const { dock, kitchen, phone, page } = await consoleWithKitchen(t);
  await kitchen.agent.order({ SALMON: 20, COFFEE: 5 });
  await kitchen.agent.order({ MILK: 20 });
  await kitchen.agent.get("/products?q=dragon+fruit");
  const visited = new Set();
  const go = async (name, role = "link") => {
    await phone.press(name, role);
    visited.add(page.url());
  };

  await go("Orders today");
  await go(/€30\.00/);
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download receipt").click()]);
  await download.saveAs(dock.path("proof.json"));
  dock.run("verify", "receipt", dock.path("proof.json"), "--url", dock.url);

  await go("Kitchen school");
  await go("Make invite link", "button");
  visited.delete(page.url());
  assert.match(await phone.text(), /The invite is ready/);
  await go("Suspend", "button");
  assert.match(await phone.text(), /Suspended/);

  await go("Recalls");
  await page.getByLabel("Product id").fill("SALMON");
  await page.getByLabel("Reason").fill("Listeria");
  await go("Start recall", "button");
  assert.match(await phone.text(), /Kitchen school\s+On order/);

  await go("Not found");
  assert.match(await phone.text(), /dragon fruit/);
  for (const tab of ["Kitchens", "Catalogue", "Outbox", "Today"]) await go(tab);

  for (const language of ["fi", "sv"]) {
    await phone.visit(`${dock.url}/ops?lang=${language}`);
    for (const url of visited) {
      await phone.visit(url);
      assert.doesNotMatch(await page.locator("body").innerText(), /\bops-[a-z]/, `${url} lacks a message`);
    }
  }
});

test("an uploaded file changes the catalogue only after its preview", async (t) => {
  const { dock, phone, page } = await consoleWithKitchen(t);
  const exported = () => dock.attempt("export", "products").stdout;
  await phone.press("Catalogue", "link");
  await page.getByLabel("CSV or XLSX file").setInputFiles(dock.save("new.csv", "id;price\nMILK;1,75\n"));
  await page.getByRole("button", { name: "Preview changes" }).click();
  await page.getByText("nothing has changed yet").waitFor();
  assert.match(await phone.text(), /price\s+1\.50 → 1\.75/);
  assert.doesNotMatch(exported(), /1\.75/);

  await page.getByRole("button", { name: "Apply these changes" }).click();
  await phone.press("See the catalogue", "link");
  assert.match(await phone.text(), /€1\.75/);
  assert.match(exported(), /1\.75/);
});
