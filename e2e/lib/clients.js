// The stock MCP clients, behind one shape: `connect(t, url, headers)` gives `{ protocol, toolNames, callTool }`.
// With a fourth argument, `fillIn`, the client shows forms: it gets each one, and gives what its user did with it.

import path from "node:path";
import * as current from "@modelcontextprotocol/client";
import { Client as HandshakeClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as HandshakeTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ROOT } from "./dock.js";
import { JsonProcess } from "./process.js";

const IDENTITY = { name: "dock-e2e", version: "1.0.0" };

async function connectWith(t, client, transport) {
  t.after(() => client.close());
  await client.connect(transport);
  // Having listed the tools, the client checks every result against its output schema.
  const { tools } = await client.listTools();
  return {
    protocol: transport.protocolVersion,
    toolNames: tools.map((tool) => tool.name),
    callTool: (name, args = {}) => client.callTool({ name, arguments: args }),
  };
}

export function connectTypeScript(t, url, headers = {}, fillIn) {
  const capabilities = fillIn ? { elicitation: { form: {} } } : {};
  const client = new current.Client(IDENTITY, { capabilities, versionNegotiation: { mode: "auto" } });
  if (fillIn) client.setRequestHandler("elicitation/create", (request) => fillIn(request.params));
  return connectWith(t, client, new current.StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
}

export function connectTypeScript2025(t, url, headers = {}) {
  const transport = new HandshakeTransport(new URL(url), { requestInit: { headers } });
  return connectWith(t, new HandshakeClient(IDENTITY), transport);
}

export async function connectPython(t, url, headers = {}, fillIn) {
  const args = [path.join(ROOT, "e2e/python/relay.py"), url, JSON.stringify(headers), ...(fillIn ? ["--forms"] : [])];
  const relay = new JsonProcess(path.join(ROOT, ".venv/bin/python"), args);
  t.after(() => relay.stop("SIGKILL"));
  const callTool = async (name, args = {}) => {
    relay.write({ name, arguments: args });
    let reply;
    while ((reply = await relay.read()).form) relay.write(fillIn(reply.form));
    return reply;
  };
  return { ...(await relay.read()), callTool };
}

/** The content of a call that must succeed. */
export async function call(client, name, args) {
  const { isError, structuredContent } = await client.callTool(name, args);
  if (isError) throw new Error(`${name} was refused: ${JSON.stringify(structuredContent)}`);
  return structuredContent;
}
