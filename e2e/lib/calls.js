// Calls that may be refused, shed or cut off, for tests of Dock in trouble.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { linesOf, NEXT_WEEK } from "./agent.js";

const PATIENCE_MS = 90_000;

export const quoteOf = (packs) => ({ deliverOn: NEXT_WEEK, lines: linesOf(packs) });

/** Repeats `check` until it gives something true, and gives that. */
export async function eventually(what, check) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(20)) {
    const found = await check();
    if (found) return found;
  }
  assert.fail(`gave up waiting until ${what}`);
}

/** A GET, or with a body a POST, to any node, whatever it answers. */
export async function send(node, agent, route, body, headers = {}) {
  const reply = await fetch(`http://${node.settings.DOCK_LISTEN}/api/v1${route}`, {
    headers: { ...agent.headers, "content-type": "application/json", ...headers },
    ...(body && { method: "POST", body: JSON.stringify(body) }),
  });
  return { status: reply.status, headers: reply.headers, body: await reply.json() };
}

export function assertToldToRetry({ status, headers, body }) {
  assert.deepEqual([status, body.error?.code], [503, "unavailable"]);
  assert.ok(Number(headers.get("retry-after")) >= 1, "Retry-After gives seconds");
}

/** The text of a request that `send` would make, on a connection that ends with it. */
export function requestText(agent, route, body = "") {
  const headers = { ...agent.headers, host: "localhost", connection: "close", "content-length": body.length };
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
  return `${body ? "POST" : "GET"} /api/v1${route} HTTP/1.1\r\n${lines.join("")}\r\n${body}`;
}

/** Bare connections, which are cheap enough to open by the thousand. They end with test `t`. */
export async function openSockets(t, node, count) {
  const [host, port] = node.settings.DOCK_LISTEN.split(":");
  const sockets = [];
  t.after(() => sockets.forEach((socket) => socket.destroy()));
  while (sockets.length < count) {
    // Whoever reads a socket still sees its error.
    sockets.push(connect(port, host).on("error", () => {}));
    await once(sockets.at(-1), "connect");
  }
  return sockets;
}

/** The one reply on a bare connection, in the shape that `send` gives. */
export async function replyOn(socket) {
  const [head, body] = (await text(socket)).split("\r\n\r\n");
  const [statusLine, ...fields] = head.split("\r\n");
  const headers = new Map(fields.map((field) => field.split(": ")));
  return { status: Number(statusLine.split(" ")[1]), headers, body: JSON.parse(body) };
}

/** The value of one series, such as `dock_connections`. */
export async function metric(node, series) {
  const page = await (await fetch(`http://${node.settings.DOCK_METRICS_LISTEN}/metrics`)).text();
  const line = page.split("\n").find((line) => line.startsWith(`${series} `));
  return line && Number(line.slice(series.length));
}
