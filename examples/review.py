"""Uploads a game, waits for its review, and prints what went wrong in it."""

import json
import os
import urllib.request
import uuid
from typing import Any

URL = os.environ.get("KIBITZ_URL", "http://127.0.0.1:8080")
HEADERS = {"Authorization": f"Bearer {os.environ.get('KIBITZ_KEY', '')}"}


def call(path: str, body: bytes | None = None, headers: dict[str, str] | None = None) -> Any:
    with urllib.request.urlopen(urllib.request.Request(URL + path, body, HEADERS | (headers or {}))) as response:
        return json.load(response)


# Send a file's bytes as they are: Kibitz works out the encoding. With the same key, a retry is safe.
pgn = b"1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7#"
review = call("/v1/reviews?black_rating=900", pgn, {"Idempotency-Key": str(uuid.uuid4())})
while review["status"] in ("queued", "running"):
    review = call(f"/v1/reviews/{review['id']}?wait_ms=10000")

for game in review["games"]:
    for move in game.get("moves", []):
        if move["reason"]:
            print(move["label"], move["reason"]["text"])
