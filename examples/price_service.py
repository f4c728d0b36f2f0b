#!/usr/bin/env python3
"""A price service to copy from: it answers Dock from a CSV file of id, price and stock.

    python3 examples/price_service.py crates/dock/sample/products.csv 9090

A real one would ask the wholesaler's own system in `offer`. docs/price-service.md has the contract.
"""

import csv
import hmac
import json
import os
import sys
from decimal import Decimal
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TOKEN = os.environ.get("DOCK_PRICE_SERVICE_TOKEN")


def read_rows(path: str) -> dict[str, dict[str, str]]:
    """The file is read for each call, so an edit shows at once. Rows priced by the kilo or litre are left out."""
    with open(path, encoding="utf-8-sig", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file) if row.get("price_unit", "") in ("", "pack")}


def offer(row: dict[str, str]) -> dict[str, object]:
    return {
        "productId": row["id"],
        "unitPriceCents": int(Decimal(row["price"]) * 100),
        "availablePacks": int(row["stock"]) if row.get("stock") else None,
        "lotSize": int(row.get("lot_size") or 1),
    }


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        given = self.headers.get("Authorization", "").encode()
        if TOKEN and not hmac.compare_digest(given, f"Bearer {TOKEN}".encode()):
            self.send_error(HTTPStatus.UNAUTHORIZED)
            return
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        rows = read_rows(sys.argv[1])
        offers = [offer(rows[product]) for product in asked["productIds"] if product in rows]
        body = json.dumps({"kitchen": asked["kitchen"], "offers": offers}).encode()
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", int(sys.argv[2])), Handler)
    print(f"http://127.0.0.1:{server.server_port}/prices", flush=True)
    server.serve_forever()
