"""Lets the Node tests drive the stock Python MCP client: `relay.py URL HEADERS_JSON [--forms]`.

It prints what it negotiated, and then one result for each tool call that it reads, all as lines of JSON.
With `--forms` it prints each form that it is asked to show, and reads what the user did with it.
"""

import asyncio
import json
import sys

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp.types import ElicitRequestParams, ElicitResult


async def show_form(_context: object, form: ElicitRequestParams) -> ElicitResult:
    print(json.dumps({"form": form.model_dump(by_alias=True, exclude_none=True)}), flush=True)
    return ElicitResult.model_validate_json(await asyncio.to_thread(sys.stdin.readline))


async def relay(url: str, headers: dict[str, str], *, has_forms: bool) -> None:
    on_form = show_form if has_forms else None
    async with (
        httpx2.AsyncClient(headers=headers, timeout=60, trust_env=False) as http,
        Client(streamable_http_client(url, http_client=http), elicitation_callback=on_form) as client,
    ):
        names = [tool.name for tool in (await client.list_tools()).tools]
        print(json.dumps({"protocol": client.protocol_version, "toolNames": names}), flush=True)
        while line := await asyncio.to_thread(sys.stdin.readline):
            call = json.loads(line)
            result = await client.call_tool(call["name"], call["arguments"])
            print(result.model_dump_json(by_alias=True, exclude_none=True), flush=True)


if __name__ == "__main__":
    asyncio.run(relay(sys.argv[1], json.loads(sys.argv[2]), has_forms="--forms" in sys.argv))
