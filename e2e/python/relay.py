"""Lets the Node tests drive the stock Python MCP client: `relay.py URL HEADERS_JSON`.

It prints what it negotiated, and then one result for each tool call that it reads, all as lines of JSON.
"""

import asyncio
import json
import sys

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client


async def relay(url: str, headers: dict[str, str]) -> None:
    async with (
        httpx2.AsyncClient(headers=headers, timeout=60, trust_env=False) as http,
        Client(streamable_http_client(url, http_client=http)) as client,
    ):
        names = [tool.name for tool in (await client.list_tools()).tools]
        print(json.dumps({"protocol": client.protocol_version, "toolNames": names}), flush=True)
        while line := await asyncio.to_thread(sys.stdin.readline):
            call = json.loads(line)
            result = await client.call_tool(call["name"], call["arguments"])
            print(result.model_dump_json(by_alias=True, exclude_none=True), flush=True)


if __name__ == "__main__":
    asyncio.run(relay(sys.argv[1], json.loads(sys.argv[2])))
