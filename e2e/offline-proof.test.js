import assert from "node:assert/strict";
import { test } from "node:test";
import { auditApproval, auditLedger, openToken, sha256 } from "./lib/audit.js";
import { Dock } from "./lib/dock.js";
import { Kitchen } from "./lib/kitchen.js";
import { Phone } from "./lib/phone.js";

/** What a buyer keeps of one order placed alone and one signed off. */
async function orderAndKeepProofs(t, dock) {
  const [kitchen, phone] = await Promise.all([Kitchen.add(dock, "school"), Phone.open(t)]);
  const { agent } = kitchen;
  await phone.enrol(kitchen.inviteApprover());
  const [small, large] = [await agent.order({ MILK: 20 }), await agent.order({ SALMON: 20 })];
  await phone.decide(large, "Approve");
  return {
    mandate: agent.mandate,
    alone: await agent.get(`/orders/${small.orderId}`),
    signed: await agent.get(`/orders/${large.orderId}`),
    ledger: await agent.get("/ledger?limit=100"),
    jwks: await dock.fetch("/.well-known/jwks.json"),
  };
}

test("with the server stopped", async (t) => {
  const dock = await Dock.serve(t);
  const { mandate, alone, signed, ledger, jwks } = await orderAndKeepProofs(t, dock);
  await dock.stop();
  const keys = ["--jwks", dock.save("jwks.json", jwks)];
  const [aloneFile, signedFile] = [dock.save("alone.json", alone), dock.save("signed.json", signed)];

  await t.test("dock verify accepts both receipts, and the ledger that they pin", () => {
    assert.equal(dock.run("verify", "receipt", aloneFile, ...keys).receipt.approval, undefined);
    assert.equal(dock.run("verify", "receipt", signedFile, ...keys).receipt.approval.approverId, "chef");
    const pins = ["--against", aloneFile, "--against", signedFile];
    const verified = dock.run("verify", "ledger", dock.save("ledger.json", ledger), ...pins, ...keys);
    assert.equal(verified.entries, ledger.entries.length);
  });

  await t.test("dock verify rejects a changed total and a cut ledger, and says why", () => {
    for (const [kind, changed, reason] of [
      ["receipt", { order: { ...signed.order, totalCents: 1 } }, /totalCents/],
      ["ledger", { ...ledger, entries: ledger.entries.slice(0, -1) }, /checkpoint covers/],
    ]) {
      const { status, output } = dock.attempt("verify", kind, dock.save("changed.json", changed), ...keys);
      assert.equal(status, 1);
      assert.match(output, reason);
    }
  });

  await t.test("stock libraries verify the ledger, and each receipt's place in it", async () => {
    await auditLedger(ledger, jwks);
    for (const { order } of [alone, signed]) {
      const receipt = await openToken(order.confirmation, "order+jws", jwks);
      for (const field of ["orderId", "totalCents", "lines"]) assert.deepEqual(receipt[field], order[field]);
      assert.equal(receipt.mandateDigest, sha256(mandate, "hex"));
      const entry = ledger.entries[receipt.ledger.seq - 1];
      assert.deepEqual([entry.hash, entry.data.orderId], [receipt.ledger.hash, order.orderId]);
    }
  });

  await t.test("stock libraries verify that the passkey approved this order and no other", async () => {
    const receipt = await openToken(signed.order.confirmation, "order+jws", jwks);
    auditApproval(receipt);
    assert.throws(() => auditApproval({ ...receipt, totalCents: 1 }), assert.AssertionError);
  });
});
