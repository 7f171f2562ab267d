"""One week with a student: their repertoire and games go in, and a report and homework come out."""

import json
import os
import urllib.request
from typing import Any

URL = os.environ.get("KIBITZ_URL", "http://127.0.0.1:8080")
PLAYER = "/v1/players/example-student"
GAMES = b"""[Date "2025.01.06"] [White "Teacher"] [Black "Ann Lee"] 1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0"""


def call(method: str, path: str, body: Any = None, key: str = os.environ.get("KIBITZ_KEY", "")) -> Any:
    data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
    request = urllib.request.Request(URL + path, data, {"Authorization": f"Bearer {key}"}, method=method)
    with urllib.request.urlopen(request) as response:
        return json.loads(response.read() or "null")


# Once: who the student is, and what they mean to play.
call("PUT", PLAYER, {"names": ["Ann Lee", "ann2011"], "rating": 700, "rating_scale": "chesscom_rapid"})
call("PUT", f"{PLAYER}/repertoires/black", b"1. e4 e5 2. Bc4 (2. Nf3 Nc6) Nf6")

# Each week: send the latest export. It may overlap with the one before.
review = call("POST", f"{PLAYER}/games", GAMES)
while review["status"] in ("queued", "running"):
    review = call("GET", f"/v1/reviews/{review['id']}?wait_ms=10000")

report = call("GET", f"{PLAYER}/report")
print(report["summary"])
for priority in report["priorities"]:
    print(priority["text"], priority["examples"][0]["text"] or "")
for deviation in call("GET", f"{PLAYER}/deviations")["deviations"]:
    print(f"The {deviation['by']} left the repertoire with {deviation['played']['san']}.")

# The student's browser gets a token, which reads this player and makes attempts.
token = call("POST", "/v1/tokens", {"player": "example-student"})["token"]
for exercise in call("GET", f"{PLAYER}/exercises?due=true", key=token)["exercises"]:
    attempts = f"{PLAYER}/exercises/{exercise['id']}/attempts"
    print(exercise["prompt"], call("POST", attempts, {"hint": 2}, token)["hint"]["text"])
    verdict = call("POST", attempts, {"moves": ["Nf6"]}, token)
    print(verdict["result"], (verdict["reason"] or verdict)["text"], "Next due:", verdict["due_at"])

call("DELETE", PLAYER)
