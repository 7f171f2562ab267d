#!/usr/bin/env python3
"""Three tenants on one server under a memory cap. One of them sends the worst inputs known, and Postgres is restarted
halfway. Starts its own Postgres and server, prints a verdict for each condition, and fails if any does."""

import argparse
import contextlib
import gzip
import http.client
import json
import os
import random
import resource
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from measure_service import Server, percentile, read_games

MIB = 1 << 20
CAP_BYTES = 1_024 * MIB
MOST_MEGABYTES = 600
MOST_P99_MS = 250
ALLOWED = {"200", "202", "204", "413", "422", "429", "503", "download cut short"}
TENANTS = ("loud", "club", "school")


@dataclass
class Tenant:
    """One tenant's clients, and what they saw."""

    name: str
    port: int
    until: float
    games: list[str]
    fens: list[str]
    outcomes: list[str] = field(default_factory=list)
    analysis_ms: list[float] = field(default_factory=list)
    reviews: list[str] = field(default_factory=list)

    @contextlib.contextmanager
    def request(self, path: str, body: object = None, method: str = "") -> Iterator[http.client.HTTPConnection]:
        """Bytes are sent as PGN, an iterator of them in chunks, and anything else as JSON."""
        payload = body if body is None or isinstance(body, bytes | Iterator) else json.dumps(body).encode()
        kind = "application/x-chess-pgn" if payload is body else "application/json"
        headers = {"Authorization": f"Bearer {self.name}-key", "Content-Type": kind, "Accept-Encoding": "gzip"}
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=400)) as connection:
            connection.request(method or ("GET" if body is None else "POST"), path, payload, headers)
            yield connection

    def call(self, path: str, body: object = None, method: str = "") -> bytes | None:
        """The answer, or None after a refusal."""
        try:
            with self.request(path, body, method) as connection:
                response = connection.getresponse()
                answer = response.read()
        except (OSError, http.client.HTTPException) as error:
            # A download that cannot be finished must break off, and not end as if it were whole.
            is_cut = isinstance(error, http.client.IncompleteRead) and path.endswith("/pgn")
            self.outcomes.append("download cut short" if is_cut else type(error).__name__)
            # The server is gone, so the run has failed and need not go on.
            if isinstance(error, ConnectionRefusedError):
                self.until = 0
            time.sleep(1)
            return None
        self.outcomes.append(str(response.status))
        if response.status >= 300:
            time.sleep(0.2)
            return None
        return gzip.decompress(answer) if response.getheader("Content-Encoding") == "gzip" else answer

    def hang_up(self, path: str, body: object) -> None:
        with contextlib.suppress(OSError), self.request(path, body):
            time.sleep(0.05)

    def submit(self, pgn: object, query: str = "nodes=1000") -> str | None:
        answer = self.call(f"/v1/reviews?{query}", pgn)
        if answer is None:
            return None
        self.reviews.append(review := json.loads(answer)["id"])
        return str(review)

    def delete(self, review: str) -> None:
        self.reviews.remove(review)
        for _ in range(100):
            if self.call(f"/v1/reviews/{review}", method="DELETE") is not None:
                return

    def run(self, clients: list[tuple[Callable[[], object], float]]) -> "Tenant":
        """Each client is an action and the pause after it, in seconds."""

        def repeat(action: Callable[[], object], pause: float) -> None:
            while time.monotonic() < self.until:
                action()
                time.sleep(max(0, min(pause * random.uniform(0.5, 1.5), self.until - time.monotonic())))

        with ThreadPoolExecutor(len(clients)) as threads:
            for client in [threads.submit(repeat, *client) for client in clients]:
                client.result()
        return self

    def position(self, **fields: object) -> dict[str, object]:
        return {"fen": random.choice(self.fens), **fields}


def quiet(tenant: Tenant) -> Tenant:
    def analyse() -> None:
        started = time.monotonic()
        tenant.call("/v1/analyze", tenant.position(movetime_ms=200, cache=False))
        tenant.analysis_ms.append(1_000 * (time.monotonic() - started))

    return tenant.run(
        [
            (analyse, 0.1),
            (lambda: tenant.call("/v1/explain", tenant.position(movetime_ms=200)), 2),
            (lambda: tenant.call("/v1/play", tenant.position(rating=1_500)), 1),
            (lambda: tenant.call("/v1/human-moves", tenant.position()), 1),
            (lambda: tenant.submit(random.choice(tenant.games).encode()), 20),
        ]
    )


def loud(tenant: Tenant) -> Tenant:
    def game_of(filling: str, size: int) -> bytes:
        return f"1. e4 {filling * (size // len(filling))} e5 *".encode()

    variations = {"pgn": f"1. e4 {'(d4)' * 260_000} e5 2. Sf3"}
    long_comment = b"1. e4 {" + b"word " * (MIB // 5) + b"} e5 *"
    uploads = [long_comment, game_of("(d4)", 20 * MIB - 99), game_of("$1 ", 20 * MIB - 99), b" " * (21 * MIB)]

    def upload_large() -> None:
        tenant.hang_up("/v1/reviews?nodes=1000", long_comment)
        tenant.submit(random.choice(uploads))
        tenant.call("/v1/games/parse", random.choice(uploads))

    def upload_in_chunks() -> None:
        def slowly() -> Iterator[bytes]:
            for piece in (b"1. e", b"4 e5"):
                yield piece
                time.sleep(1)

        tenant.call("/v1/games/parse", slowly())

    def download() -> None:
        """Eight at once of the largest games that are accepted."""
        games = b"\n\n".join(b'[Round "%d"]\n\n' % number + long_comment for number in range(4))
        if review := tenant.submit(game_of("(d4)", 4 * MIB)) or tenant.submit(games):
            with ThreadPoolExecutor(8) as threads:
                list(threads.map(tenant.call, [f"/v1/reviews/{review}/pgn"] * 8))
            tenant.delete(review)

    def review_slowly() -> None:
        if review := tenant.submit("\n".join(random.sample(tenant.games, 2)).encode(), "movetime_ms=5000"):
            time.sleep(10)
            tenant.delete(review)

    def upload_singly() -> None:
        tenant.submit(b'[WhiteElo "%d"]\n\n1. e4 e5 *' % random.randrange(800, 2_600))

    deep = {"depth": 40, "cache": False}
    return tenant.run(
        [
            *[(lambda: tenant.call("/v1/analyze", variations), 0.5)] * 4,
            *[(lambda: tenant.call("/v1/analyze", tenant.position(movetime_ms=200)), 0)] * 16,
            *[(upload_in_chunks, 1)] * 3,
            (upload_large, 3),
            (download, 15),
            (review_slowly, 10),
            (upload_singly, 0.5),
            (lambda: tenant.call("/v1/analyze/batch", {"positions": random.sample(tenant.fens, 4), **deep}), 0),
            (lambda: tenant.call("/v1/analyze", tenant.position(model="deepchess", threads=64, movetime_ms=2_000)), 1),
            (lambda: tenant.call("/v1/evaluate", {"fens": tenant.fens[:1_024], "model": "cnn"}), 1),
            (lambda: tenant.hang_up("/v1/analyze", tenant.position(**deep)), 0.2),
        ]
    )


class Postgres:
    def __init__(self, folder: str) -> None:
        found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        self.programs, self.folder = Path(found).resolve().parent, folder
        # It will not run as root.
        self.user = "postgres" if os.getuid() == 0 else None
        if self.user:
            shutil.chown(folder, self.user)
        self.url = f"postgres://kibitz@localhost/postgres?host={folder}"
        self.run("initdb", "--username=kibitz", "--auth=trust", "--no-sync")

    def run(self, program: str, *arguments: str) -> None:
        command = [str(self.programs / program), "--pgdata=data", *arguments]
        subprocess.run(command, cwd=self.folder, user=self.user, check=True, stdout=subprocess.DEVNULL)

    def start(self) -> None:
        self.run("pg_ctl", "start", "--wait", "--log=log", "-o", f"-c listen_addresses='' -k {self.folder}")

    def stop(self) -> None:
        self.run("pg_ctl", "stop", "--mode=immediate")


def start_server(options: argparse.Namespace, database_url: str) -> Server:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    keys = ",".join(f"{name}:{name}-key" for name in TENANTS)
    command = [options.binary, "--listen", f"127.0.0.1:{port}", "--database-url", database_url, "--api-keys", keys]
    with open(options.log, "wb") as log:
        process = subprocess.Popen(
            [*command, "--max-queued-games", "400"], stderr=log, env={**os.environ, "RUST_LOG": "warn"}
        )
    # Stricter than a container's cap: it counts all writable memory, touched or not.
    resource.prlimit(process.pid, resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))
    server = Server(process, port)
    while process.poll() is None:
        with contextlib.suppress(ConnectionError):
            server.json("/readyz")
            return server
        time.sleep(0.1)
    raise RuntimeError(f"the server did not start; see {options.log}")


def watch(server: Server, postgres: Postgres, seconds: int) -> list[int]:
    """Megabytes resident, each second. Postgres is killed halfway, and is away for six seconds."""
    memory = []
    for second in range(seconds):
        if second == seconds // 2:
            postgres.stop()
        if second == seconds // 2 + 6:
            postgres.start()
        if server.process.poll() is not None:
            break
        memory.append(server.megabytes("VmRSS"))
        time.sleep(1)
    return memory


def is_finished(tenant: Tenant, review: str) -> bool:
    answer: Any = json.loads(tenant.call(f"/v1/reviews/{review}?limit=0&wait_ms=300000") or "{}")
    return bool(answer.get("status") == "done" and answer["progress"]["failed"] == 0)


def judge(server: Server, tenants: list[Tenant], memory: list[int]) -> list[tuple[bool, str]]:
    outcomes = Counter(outcome for tenant in tenants for outcome in tenant.outcomes)
    verdicts = [(outcomes.keys() <= ALLOWED, f"only answers and named refusals: {dict(sorted(outcomes.items()))}")]
    for tenant in tenants[1:]:
        p99, count = percentile(tenant.analysis_ms, 0.99), len(tenant.analysis_ms)
        verdicts.append((p99 <= MOST_P99_MS, f"{tenant.name}: p99 {p99:.0f} ms over {count} analyses of 200 ms"))
    if server.process.poll() is not None:
        return [*verdicts, (False, f"the server ended with {server.process.returncode}")]
    finished = [is_finished(tenant, review) for tenant in tenants for review in tenant.reviews]
    size, peak = len(memory) // 4, server.megabytes()
    quarters = [round(statistics.median(memory[start * size : (start + 1) * size])) for start in range(4)]
    return [
        *verdicts,
        (all(finished), f"{sum(finished)} of {len(finished)} accepted reviews finished"),
        (quarters[3] <= 1.15 * quarters[1], f"memory is level: the quarters' medians are {quarters} MB"),
        (peak < MOST_MEGABYTES, f"memory peaked at {peak} MB"),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", required=True, help="a PGN file, plain or zstd")
    parser.add_argument("--binary", default="target/release/kibitz")
    parser.add_argument("--seconds", type=int, default=1_800, help="20 at the least")
    parser.add_argument("--log", default=os.devnull, help="a file for the server's warnings")
    options = parser.parse_args()
    games = read_games(options.games, 500)
    with contextlib.ExitStack() as stack:
        postgres = Postgres(stack.enter_context(tempfile.TemporaryDirectory()))
        postgres.start()
        stack.callback(postgres.stop)
        server = start_server(options, postgres.url)
        stack.callback(server.process.kill)

        reader = Tenant(TENANTS[0], server.port, 0, games, [])
        scored = (json.loads(reader.call("/v1/evaluate", {"pgn": game}) or "{}") for game in games[:60])
        fens = [result["fen"] for answer in scored for result in answer["results"][10:-1]]
        until = time.monotonic() + options.seconds
        # A process for each, so that the loud tenant's threads do not delay the others' clocks.
        with ProcessPoolExecutor(len(TENANTS)) as processes:
            running = [
                processes.submit(behaviour, Tenant(name, server.port, until, games, fens))
                for name, behaviour in zip(TENANTS, (loud, quiet, quiet), strict=True)
            ]
            memory = watch(server, postgres, options.seconds)
        verdicts = judge(server, [tenant.result() for tenant in running], memory)
    for holds, text in verdicts:
        print("ok    " if holds else "FAILED", text)
    sys.exit(0 if all(holds for holds, _ in verdicts) else 1)


if __name__ == "__main__":
    main()
