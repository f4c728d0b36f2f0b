import assert from "node:assert/strict";
import { test } from "node:test";
import { Validator } from "@seriousme/openapi-schema-validator";
import { Dock } from "./lib/dock.js";

for (const route of ["/api/v1/openapi.json", "/api/v1/openapi.json?audience=agent"]) {
  test(`${route} is valid OpenAPI 3.1`, async (t) => {
    const dock = await Dock.serve(t);
    const validator = new Validator();
    assert.deepEqual(await validator.validate(await dock.fetch(route)), { valid: true });
    assert.equal(validator.version, "3.1");

    const { servers, paths } = validator.resolveRefs();
    const [path] = Object.entries(paths).find(([, methods]) => methods.post?.operationId === "place_order");
    assert.equal(servers[0].url + path, `${dock.url}/api/v1/orders`);
  });
}
