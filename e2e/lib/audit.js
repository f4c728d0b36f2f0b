// What an auditor can check with stock libraries and the published keys, using none of Dock's code.

import assert from "node:assert/strict";
import { createHash, verify } from "node:crypto";
import canonicalize from "canonicalize";
import { compactVerify, createLocalJWKSet } from "jose";

const DEAL_FIELDS = ["orderId", "kitchen", "deliverOn", "lines", "totalCents", "vat", "quoteDigest", "replaces"];
const USER_PRESENT_AND_VERIFIED = 0b101;

const bytes = (base64url) => Buffer.from(base64url, "base64url");
export const sha256 = (data, encoding) => createHash("sha256").update(data).digest(encoding);

export async function openToken(token, typ, jwks) {
  const { payload, protectedHeader } = await compactVerify(token, createLocalJWKSet(jwks), { algorithms: ["EdDSA"] });
  assert.equal(protectedHeader.typ, typ);
  return JSON.parse(Buffer.from(payload));
}

/** Checks that a passkey, having verified its user, approved the very deal in `receipt`. */
export function auditApproval(receipt) {
  const { nonce, publicKey, ...assertion } = receipt.approval;
  const deal = Object.fromEntries(Object.entries(receipt).filter(([field]) => DEAL_FIELDS.includes(field)));
  const asked = { orderDigest: sha256(canonicalize(deal), "hex"), decision: "approve", nonce };
  const [clientData, authenticatorData] = [bytes(assertion.clientDataJSON), bytes(assertion.authenticatorData)];

  const { type, challenge, origin } = JSON.parse(clientData);
  assert.deepEqual([type, challenge, origin], ["webauthn.get", sha256(canonicalize(asked), "base64url"), receipt.iss]);
  assert.deepEqual(authenticatorData.subarray(0, 32), sha256(new URL(receipt.iss).hostname));
  assert.equal(authenticatorData[32] & USER_PRESENT_AND_VERIFIED, USER_PRESENT_AND_VERIFIED);

  const key = { key: bytes(publicKey), format: "der", type: "spki" };
  const signed = Buffer.concat([authenticatorData, sha256(clientData)]);
  // Without a named digest, Node takes the one that WebAuthn uses for each kind of key.
  assert.ok(verify(null, signed, key, bytes(assertion.signature)), "the passkey's signature matches");
}

/** Checks each hash and link from the first entry on, and gives the head. */
export function auditChain(entries) {
  let head = { seq: 0, hash: "0".repeat(64) };
  for (const entry of entries) {
    assert.deepEqual([entry.seq, entry.prev], [head.seq + 1, head.hash]);
    assert.equal(entry.hash, sha256(canonicalize({ ...entry, hash: undefined, text: undefined }), "hex"));
    head = { seq: entry.seq, hash: entry.hash };
  }
  return head;
}

/** Checks a whole ledger: its chain, and the signed checkpoint over it. */
export async function auditLedger({ entries, checkpoint }, jwks) {
  const head = auditChain(entries);
  const signed = await openToken(checkpoint, "checkpoint+jws", jwks);
  assert.deepEqual([signed.head, signed.hashes], [head, entries.map((entry) => entry.hash)]);
}
