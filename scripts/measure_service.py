#!/usr/bin/env python3
"""Measures a release build over HTTP, on servers that it starts on this machine. Needs wrk."""

import argparse
import contextlib
import http.client
import itertools
import json
import re
import socket
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"


@dataclass
class Server:
    process: subprocess.Popen[bytes]
    port: int
    ready_after: float = 0.0

    def call(self, path: str, body: object = None) -> tuple[int, bytes]:
        """A string is sent as PGN, and anything else as JSON."""
        kind = "application/x-chess-pgn" if isinstance(body, str) else "application/json"
        payload = None if body is None else (body if isinstance(body, str) else json.dumps(body)).encode()
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=400)) as connection:
            connection.request("GET" if body is None else "POST", path, payload, {"Content-Type": kind})
            response = connection.getresponse()
            return response.status, response.read()

    def json(self, path: str, body: object = None) -> Any:
        status, answer = self.call(path, body)
        if status >= 300:
            raise RuntimeError(f"{path}: {status} {answer!r}")
        return json.loads(answer)

    def metric(self, name: str) -> float:
        lines = self.call("/metrics")[1].decode().splitlines()
        return sum(float(line.split()[-1]) for line in lines if line.startswith(name))

    def megabytes(self, field: str = "VmHWM") -> int:
        """The peak of resident memory, by default."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split(f"{field}:")[1].split()[0]) // 1024

    def wrk(self, path: str, body: object, clients: int) -> float:
        """Requests a second over five seconds."""
        with tempfile.NamedTemporaryFile("w", suffix=".lua") as script:
            script.write(f'wrk.method = "POST"\nwrk.body = [==[{json.dumps(body)}]==]\n')
            script.flush()
            command = ["wrk", "-t1", f"-c{clients}", "-d5s", "-s", script.name, f"http://127.0.0.1:{self.port}{path}"]
            report = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        if "Non-2xx" in report:
            raise RuntimeError(report)
        return float(report.split("Requests/sec:")[1].split()[0])


@contextlib.contextmanager
def serve(options: argparse.Namespace, *flags: str) -> Iterator[Server]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        database = options.database_url or f"sqlite://{folder}/kibitz.db"
        command = [options.binary, "--listen", f"127.0.0.1:{port}", "--database-url", database, *flags]
        started = time.monotonic()
        server = Server(subprocess.Popen(command, stderr=subprocess.DEVNULL), port)
        try:
            while not server.ready_after:
                if server.process.poll() is not None:
                    raise RuntimeError("the server did not start")
                with contextlib.suppress(ConnectionError):
                    server.json("/readyz")
                    server.ready_after = time.monotonic() - started
                time.sleep(0.005)
            yield server
        finally:
            server.process.kill()
            server.process.wait()


def read_games(path: str, count: int) -> list[str]:
    with subprocess.Popen(["zstd", "-qdcf", path], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as reader:
        text = reader.stdout.read(count * 8_000).decode(errors="ignore") if reader.stdout else ""
        reader.kill()
    return re.split(r"(?<=[012*]\n)\s*(?=\[)", text)[:count]


def read_fens(server: Server, options: argparse.Namespace, count: int) -> list[str]:
    games = (server.json("/v1/evaluate", {"pgn": game})["results"] for game in read_games(options.games, 60))
    return [result["fen"] for results in games for result in results[10:-1]][:count]


def percentile(values: list[float], share: float) -> float:
    return sorted(values)[int(share * (len(values) - 1))]


def positions(options: argparse.Namespace) -> None:
    with serve(options) as server:
        print(f"Ready after {server.ready_after:.2f} s")
        fens = read_fens(server, options, 1_024)

        def timed(fen: str) -> tuple[int, float]:
            started = time.monotonic()
            status, _ = server.call("/v1/analyze", {"fen": fen, "movetime_ms": 200, "cache": False})
            return status, 1_000 * (time.monotonic() - started)

        with ThreadPoolExecutor(16) as clients:
            statuses, times = zip(*clients.map(timed, fens), strict=True)
        print(f"16 clients at 200 ms: {dict(Counter(statuses))}, p99 {percentile(list(times), 0.99):.0f} ms")
        print(f"1,024 a request: {1_024 * server.wrk('/v1/evaluate', {'fens': fens}, 4):.0f} positions a second")
        server.json("/v1/analyze", {"fen": START, "depth": 10})
        print(f"Cache hits: {server.wrk('/v1/analyze', {'fen': START, 'depth': 10}, 32):.0f} a second")
        speed = server.wrk("/v1/human-moves", {"fen": fens[20], "ratings": [1_500]}, 1)
        print(f"Human moves, one client: {1_000 / speed:.2f} ms a request")
        print(f"Peak memory: {server.megabytes()} MB")


def batching(options: argparse.Namespace) -> None:
    for model, most in itertools.product(("nnue", "mlp"), ("256", "1")):
        with serve(options, "--max-batch", most) as server:
            speed = server.wrk("/v1/evaluate", {"fens": [START], "model": model}, 64)
            size = server.metric("kibitz_batch_size_sum") / server.metric("kibitz_batch_size_count")
            print(f"{model}, 64 clients, --max-batch {most}: {speed:.0f} a second, mean batch {size:.1f}")


def deadlines(options: argparse.Namespace) -> None:
    """One request at a time for each model, the first of which loads it."""
    with serve(options) as server:
        fens = read_fens(server, options, 2_000)[::400]
        for model in server.json("/v1/models")["models"]:
            if "analyze" not in model["abilities"]:
                continue
            longest = {100: 0.0, 1_000: 0.0}
            for fen, allowed in itertools.product(fens, longest):
                started = time.monotonic()
                server.json("/v1/analyze", {"fen": fen, "model": model["name"], "movetime_ms": allowed, "cache": False})
                longest[allowed] = max(longest[allowed], 1_000 * (time.monotonic() - started))
            print(model["name"], ", ".join(f"at most {took:.0f} ms of {allowed}" for allowed, took in longest.items()))


def review(server: Server, games: list[str], nodes: int) -> tuple[float, float]:
    """Seconds until the upload is accepted, and until it is finished."""
    started = time.monotonic()
    accepted = server.json(f"/v1/reviews?nodes={nodes}", "\n".join(games))
    accepted_after = time.monotonic() - started
    while server.json(f"/v1/reviews/{accepted['id']}?limit=0&wait_ms=300000")["status"] != "done":
        pass
    finished_after = time.monotonic() - started
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
        # Or the next run would find these games already reviewed.
        connection.request("DELETE", f"/v1/reviews/{accepted['id']}")
        connection.getresponse().read()
    return accepted_after, finished_after


def uploads(options: argparse.Namespace) -> None:
    games = read_games(options.games, 5_000)
    for count in (500, 5_000):
        with serve(options) as server:
            accepted, finished = review(server, games[:count], 1)
            print(f"{count} games: accepted in {accepted:.2f} s, reviewed in {finished:.0f} s, {server.megabytes()} MB")


def replicas(options: argparse.Namespace) -> None:
    games = read_games(options.games, 40)
    for count in (1, 2):
        with contextlib.ExitStack() as stack:
            servers = [stack.enter_context(serve(options, "--workers", "1")) for _ in range(count)]
            print(f"{count} of one worker: {60 * len(games) / review(servers[0], games, 10_000)[1]:.1f} games a minute")


def main() -> None:
    checks: dict[str, Callable[[argparse.Namespace], None]] = {
        check.__name__: check for check in (positions, batching, deadlines, uploads, replicas)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=checks)
    parser.add_argument("--games", required=True, help="a PGN file, plain or zstd")
    parser.add_argument("--binary", default="target/release/kibitz")
    parser.add_argument("--database-url", help="a new SQLite file by default; replicas need one that they share")
    options = parser.parse_args()
    if options.check == "replicas" and not options.database_url:
        parser.error("replicas needs --database-url")
    checks[options.check](options)


if __name__ == "__main__":
    main()
