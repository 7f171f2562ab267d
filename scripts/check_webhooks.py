"""Checks that no webhook is lost, with the standardwebhooks package as the judge of signatures.

Two replicas share a database and sign with two secrets, as during a rotation. The receiver refuses each
webhook once with a Retry-After, then hangs, then accepts it, and one replica is killed while deliveries hang.
"""

import argparse
import base64
import json
import re
import secrets
import subprocess
import tempfile
import threading
import time
import urllib.request
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from standardwebhooks.webhooks import Webhook, WebhookVerificationError

TIMEOUT_S = 240
FIRST_RETRY_S = 10
# Longer than the first retry would wait otherwise.
RETRY_AFTER_S = 5
SECRETS = ["whsec_" + base64.b64encode(secrets.token_bytes(size)).decode() for size in (24, 64)]

lock = threading.Lock()
stopping = threading.Event()
# By review: the webhook's id and the time, for each attempt.
attempts: dict[str, list[tuple[str, float]]] = defaultdict(list)
accepted: set[str] = set()
bad_signatures: list[str] = []


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["content-length"]))
        try:
            (review,) = {Webhook(secret).verify(body, dict(self.headers))["data"]["id"] for secret in SECRETS}
        except WebhookVerificationError as error:
            bad_signatures.append(str(error))
            return
        with lock:
            attempts[review].append((self.headers["webhook-id"], time.monotonic()))
            number = len(attempts[review])
        if number == 2:
            stopping.wait()
            return
        self.send_response(503 if number == 1 else 204)
        if number == 1:
            self.send_header("Retry-After", str(RETRY_AFTER_S))
        self.end_headers()
        if number > 2:
            accepted.add(review)

    def log_message(self, format: str, *args: object) -> None:
        pass


def wait_until(what: str, holds: Callable[[], object]) -> None:
    deadline = time.monotonic() + TIMEOUT_S
    while not holds():
        if bad_signatures or time.monotonic() > deadline:
            raise SystemExit(f"failed while waiting for {what}; bad signatures: {bad_signatures}")
        time.sleep(0.05)


class Replica:
    def __init__(self, command: list[str], log: Path, stack: ExitStack) -> None:
        self.process = subprocess.Popen(command, stderr=stack.enter_context(log.open("w")))
        stack.callback(self.kill)

        def addresses() -> list[str]:
            if self.process.poll() is not None:
                raise SystemExit(log.read_text())
            return re.findall(r"listening on (http://[0-9.:]+)", log.read_text())

        wait_until("a replica to start", addresses)
        self.url = addresses()[0]

    def submit(self) -> str:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(f"{self.url}/v1/reviews?nodes=500", b"1. e4 e5") as reply:
            return str(json.load(reply)["id"])

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kibitz", default="target/debug/kibitz")
    parser.add_argument("--database-url", help="of an empty database; by default a new SQLite file")
    parser.add_argument("--reviews", type=int, default=12, help="before the kill, and as many again at it")
    options = parser.parse_args()

    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        receiver = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Receiver))
        threading.Thread(target=receiver.serve_forever, daemon=True).start()
        stack.callback(receiver.shutdown)
        stack.callback(stopping.set)
        command = [options.kibitz, "serve", "--listen", "127.0.0.1:0", "--workers", "1"]
        command += ["--database-url", options.database_url or f"sqlite://{folder}/kibitz.db"]
        command += ["--webhooks", f"http://127.0.0.1:{receiver.server_port}/"]
        command += ["--webhook-secret", ",".join(SECRETS)]
        doomed, survivor = (Replica(command, folder / f"{name}.log", stack) for name in ("doomed", "survivor"))

        early = [(doomed, survivor)[number % 2].submit() for number in range(options.reviews)]
        wait_until("each first retry", lambda: all(len(attempts[review]) >= 2 for review in early))
        reviews = early + [doomed.submit() for _ in range(options.reviews)]
        doomed.kill()
        wait_until("every webhook", lambda: accepted.issuperset(reviews))

    ids = [{webhook_id for webhook_id, _ in attempts[review]} for review in reviews]
    if any(len(own) != 1 for own in ids) or len(set().union(*ids)) != len(reviews):
        raise SystemExit(f"each review's webhook must have one id of its own: {ids}")
    waits = [attempts[review][1][1] - attempts[review][0][1] for review in early]
    soonest, slowest = min(waits), max(waits)
    if soonest < RETRY_AFTER_S or slowest > FIRST_RETRY_S:
        raise SystemExit(f"the first retries took {soonest:.1f} to {slowest:.1f} s")
    print(f"{len(accepted)} of {len(reviews)} webhooks verified; the slowest first retry took {slowest:.1f} s")


if __name__ == "__main__":
    main()
