import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import path from "node:path";
import { test } from "node:test";
import { NEXT_WEEK } from "./lib/agent.js";
import { quoteOf } from "./lib/calls.js";
import { Dock, ROOT } from "./lib/dock.js";
import { Kitchen } from "./lib/kitchen.js";
import { NO_LOOKUP_LIMITS } from "./lib/load.js";

const { DOCK_TEST_EXAMPLES: EXAMPLES = "10", DOCK_TEST_SEED: SEED = "1" } = process.env;

const CHECKS = [
  "not_a_server_error",
  "status_code_conformance",
  "content_type_conformance",
  "response_headers_conformance",
  "response_schema_conformance",
  "ignored_auth",
];

/** Made-up ids only ever get 404, so most calls are given real ones. */
function configWith({ orderIds, requestIds }) {
  return `
[dictionaries]
orders = { values = ${JSON.stringify(orderIds)} }
requests = { values = ${JSON.stringify(requestIds)} }
products = { values = ["MILK", "SKIM", "PESTO", "SALMON", "COFFEE"] }
days = { values = ["${NEXT_WEEK}"] }

[parameters]
# A generated long poll would wait for a sign-off.
"query.wait" = 0
"path.orderId" = { dictionary = "orders", probability = 0.7 }
"body.requestId" = { dictionary = "requests", probability = 0.8 }
"body.deliverOn" = { dictionary = "days", probability = 0.7 }
"body.lines[*].productId" = { dictionary = "products", probability = 0.9 }
"body.productIds[*]" = { dictionary = "products", probability = 0.9 }
`;
}

test("a whole number may be written with a fraction of zero, as JSON Schema allows", async (t) => {
  const dock = await Dock.serve(t);
  const { agent } = await Kitchen.add(dock, "school");
  const body = '{"lines": [{"productId": "MILK", "quantity": 2.0}]}';
  const { quote } = await dock.fetch("/api/v1/quotes", { method: "POST", headers: agent.headers, body });
  assert.equal(quote.totalCents, 300);
});

test("schemathesis finds no failure, and no reply that the OpenAPI document does not allow", async (t) => {
  const dock = await Dock.serve(t, NO_LOOKUP_LIMITS);
  const { agent } = await Kitchen.add(dock, "school");
  const orders = [await agent.order({ MILK: 20 }), await agent.order({ SALMON: 20 })];
  const quotes = await Promise.all([1, 2, 30].map((packs) => agent.post("/quotes", quoteOf({ COFFEE: packs }))));
  const ids = { orderIds: orders.map((order) => order.orderId), requestIds: quotes.map((quote) => quote.requestId) };

  const args = [
    ...["--config-file", dock.save("schemathesis.toml", configWith(ids)), "run", `${dock.url}/api/v1/openapi.json`],
    // Spelt as in the document, or the check for ignored credentials cannot take them off.
    ...["--header", `Authorization: Bearer ${agent.mandate}`, "--header", "Dock-Agent-Id: agent_school"],
    ...["--checks", CHECKS.join(), "--phases", "examples,coverage,fuzzing", "--seed", SEED, "--max-examples", EXAMPLES],
    ...["--request-timeout", "90", "--suppress-health-check", "all", "--no-color"],
  ];
  const { error, report } = await new Promise((resolve) => {
    const options = { cwd: dock.path("."), env: {}, signal: t.signal };
    execFile(path.join(ROOT, ".venv/bin/schemathesis"), args, options, (error, stdout, stderr) =>
      resolve({ error, report: stdout + stderr }),
    );
  });
  assert.ok(!error, report);
  t.diagnostic(report.match(/\d+ generated.*/)[0]);
  assert.doesNotMatch(dock.server.log, /"level":"ERROR"/);
});
