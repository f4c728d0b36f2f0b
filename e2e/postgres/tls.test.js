import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { Dock } from "../lib/dock.js";
import { richAgent } from "../lib/load.js";
import { OwnPostgres } from "../lib/stores.js";

const CONNECTS = /"kitchens"/;
const NEW_KEY = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";

/** All for the address 127.0.0.1, except `bare`, which has no extensions and so names no host. */
function makeCertificates(dock) {
  const openssl = (line) => execFileSync("openssl", line.split(" "), { cwd: dock.path("."), stdio: "pipe" });
  const address = "subjectAltName=IP:127.0.0.1";
  for (const name of ["authority", "self"]) {
    openssl(`req -x509 ${NEW_KEY} -subj /CN=${name} -addext ${address} -keyout ${name}.key -out ${name}.crt`);
  }
  openssl(`req ${NEW_KEY} -subj /CN=database -keyout issued.key -out issued.csr`);
  const issue = "x509 -req -in issued.csr -CA authority.crt -CAkey authority.key -CAcreateserial";
  openssl(`${issue} -extfile ${dock.save("extensions", address)} -out issued.crt`);
  openssl(`${issue} -out bare.crt`);
}

test("TLS to PostgreSQL", async (t) => {
  const [postgres, dock] = [await OwnPostgres.start(t), await Dock.create(t)];
  makeCertificates(dock);
  const expect = (outcomes, host = "127.0.0.1") => {
    for (const [query, outcome] of Object.entries(outcomes)) {
      const url = `${postgres.url.replace("127.0.0.1", host)}?${query}`;
      assert.match(dock.attempt("kitchen", "list", "--json", "--database-url", url).output, outcome, url);
    }
  };

  await t.test("a server without TLS is refused where encryption is required", () => {
    expect({
      "sslmode=prefer": CONNECTS,
      "sslmode=require": /does not support TLS/,
      "sslmode=verify-full&sslrootcert=self.crt": /does not support TLS/,
    });
  });

  await t.test("a setting that cannot be honoured is an error, never a weaker mode", () => {
    expect({
      "sslmode=verify_full": /sslmode must be/,
      "sslmode=verify-ca": /needs sslrootcert/,
      "sslmode=require&sslrootcert=system": /needs sslmode=verify-full/,
      "sslmode=verify-full&sslrootcert=missing.crt": /sslrootcert missing.crt/,
      "sslmode=require&sslrootcert=self.key": /holds no certificate/,
    });
  });

  await t.test("a self-signed certificate encrypts, and verifies only as its own root", () => {
    postgres.requireTls(dock.path("self.crt"), dock.path("self.key"));
    expect({
      "": CONNECTS,
      "sslmode=prefer": CONNECTS,
      "sslmode=require": CONNECTS,
      "sslmode=disable": /no encryption/,
      "sslmode=verify-full": /invalid peer certificate/,
      "sslmode=verify-full&sslrootcert=self.crt": CONNECTS,
      "sslmode=verify-full&sslrootcert=authority.crt": /invalid peer certificate/,
    });
  });

  await t.test("a certificate without extensions encrypts", () => {
    postgres.requireTls(dock.path("bare.crt"), dock.path("issued.key"));
    expect({ "sslmode=prefer": CONNECTS, "sslmode=require": CONNECTS });
  });

  await t.test("an issued certificate is checked against the root, and by verify-full against the host", () => {
    postgres.requireTls(dock.path("issued.crt"), dock.path("issued.key"));
    expect({ "sslmode=require&sslrootcert=self.crt": /UnknownIssuer/, "sslrootcert=system": /UnknownIssuer/ });
    const byAnotherName = {
      "sslmode=verify-ca&sslrootcert=authority.crt": CONNECTS,
      "sslmode=verify-full&sslrootcert=authority.crt": /not valid for name/,
    };
    expect(byAnotherName, "localhost");
  });

  await t.test("orders are served over a verified connection", async (t) => {
    const url = `${postgres.url}?sslmode=verify-full&sslrootcert=${dock.path("authority.crt")}`;
    const agent = await richAgent(await Dock.serve(t, { DOCK_DATABASE_URL: url }), "school");
    assert.equal((await agent.order({ MILK: 1 })).status, "committed");
  });
});
