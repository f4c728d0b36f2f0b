// The yardstick: the official TypeScript MCP server, with one tool that verifies a mandate and signs a reply.
// It stores nothing and has no rules.
//
//   node baseline.js PORT ORGANISATION_PUBLIC_JWK
import http from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { generateKeyPair, importJWK, jwtVerify, SignJWT } from "jose";
import { z } from "zod";

// About as long as the claims of a one-line quote.
const CLAIMS = { padding: "-".repeat(600) };
const TOOL = { inputSchema: z.object({ id: z.string() }) };

const port = Number(process.argv[2]);
const organisationKey = await importJWK(JSON.parse(process.argv[3]), "EdDSA");
const wholesalerKeys = await generateKeyPair("Ed25519");

async function sign({ id }) {
  const reply = new SignJWT({ ...CLAIMS, id }).setProtectedHeader({ alg: "EdDSA" });
  return { content: [{ type: "text", text: await reply.sign(wholesalerKeys.privateKey) }] };
}

// Without sessions, the SDK asks for a server for each request.
function newServer() {
  const server = new McpServer({ name: "baseline", version: "1.0.0" });
  server.registerTool("sign", TOOL, sign);
  return server;
}

const serveMcp = toNodeHandler(createMcpHandler(newServer));

function serveHolderOfMandate(request, response) {
  const mandate = request.headers.authorization?.replace("Bearer ", "");
  jwtVerify(mandate, organisationKey, { audience: "dock" }).then(
    () => serveMcp(request, response),
    () => response.writeHead(401).end(),
  );
}

http.createServer(serveHolderOfMandate).listen(port, "127.0.0.1", () => console.log("listening"));
