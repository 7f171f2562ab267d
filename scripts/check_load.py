#!/usr/bin/env python3
"""Three tenants on one server under a memory cap. One of them sends the worst inputs known, another has a hostile
student among quiet ones, and Postgres is restarted halfway. A game is reviewed meanwhile, and again on an idle server.
Starts its own Postgres and servers, prints a verdict for each condition, and fails if any does."""

import argparse
import contextlib
import gzip
import http.client
import json
import math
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
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from measure_service import Server, percentile, read_games

MIB = 1 << 20
CAP_BYTES = 1_024 * MIB
MOST_MEGABYTES = 600
MOST_P99_MS = 250
ALLOWED = {"200", "202", "204", "413", "422", "429", "503", "download cut short"}
TENANTS = ("loud", "club", "school")
QUIET_STUDENTS = ("ann", "bob")
# Black can be mated after the third move, so it gives the hostile student an exercise.
LOST_GAME = b'[Black "eve"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0'


@dataclass
class Caller:
    """The clients that share one key or one student's tokens, and what they saw."""

    name: str
    bearers: list[str]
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
        headers = {
            "Authorization": f"Bearer {random.choice(self.bearers)}",
            "Content-Type": kind,
            "Accept-Encoding": "gzip",
        }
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

    def run(self, clients: list[tuple[Callable[[], object], float]]) -> "Caller":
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

    def analyse(self) -> None:
        started = time.monotonic()
        answer = self.call("/v1/analyze", self.position(movetime_ms=200, cache=False))
        self.analysis_ms.append(1_000 * (time.monotonic() - started) if answer else math.inf)

    def fetch_json(self, path: str, body: object = None, method: str = "") -> Any:
        return json.loads(self.call(path, body, method) or "{}")


def quiet(tenant: Caller) -> Caller:
    return tenant.run(
        [
            (tenant.analyse, 0.1),
            (lambda: tenant.call("/v1/explain", tenant.position(movetime_ms=200)), 2),
            (lambda: tenant.call("/v1/play", tenant.position(rating=1_500)), 1),
            (lambda: tenant.call("/v1/human-moves", tenant.position()), 1),
            (lambda: tenant.submit(random.choice(tenant.games).encode()), 20),
        ]
    )


def quiet_student(student: Caller) -> Caller:
    explain = partial(student.call, "/v1/explain", student.position(movetime_ms=200))
    return student.run([(student.analyse, 0.5), (explain, 5)])


def hostile_student(student: Caller) -> Caller:
    """Has several tokens, and does with them all that a browser can."""
    exercises = f"/v1/players/{student.name}/exercises"
    attempts = f"{exercises}/{student.fetch_json(exercises)['exercises'][0]['id']}/attempts"

    def open_many(count: int, path: str, body: object) -> None:
        with contextlib.suppress(OSError), contextlib.ExitStack() as connections:
            for _ in range(count):
                connections.enter_context(student.request(path, body))
            time.sleep(3)

    def loop() -> None:
        """For three seconds with no pause after a refusal."""
        until = time.monotonic() + 3
        while time.monotonic() < until:
            with contextlib.suppress(OSError, http.client.HTTPException), student.request("/v1/models") as connection:
                student.outcomes.append(str(connection.getresponse().status))
            time.sleep(0.004)

    def flood() -> None:
        """One kind at a time, so that the rate limit, which is asked first, does not hide the other limits."""
        random.choice(floods)()

    deep = {"depth": 40, "cache": False}
    floods: list[Callable[[], None]] = [
        loop,
        lambda: open_many(200, attempts, {"moves": [random.choice(["Ke7", "a6", "Nd4"])]}),
        lambda: open_many(256, "/v1/analyze/stream", student.position(**deep)),
        lambda: open_many(60, "/v1/evaluate", {"fens": student.fens[:1_024], "model": "cnn"}),
        lambda: open_many(60, f"/v1/players/{student.name}/export", None),
    ]
    return student.run(
        [
            (flood, 1),
            (lambda: student.call("/v1/analyze", student.position(nodes=1_000_000_000)), 0),
            (lambda: student.call("/v1/analyze/batch", {"positions": random.sample(student.fens, 64), **deep}), 0),
            *[(lambda: student.call("/v1/analyze", student.position(movetime_ms=5_000, threads=64)), 0)] * 4,
        ]
    )


def loud(tenant: Caller) -> Caller:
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


@contextlib.contextmanager
def start_server(options: argparse.Namespace, database_url: str) -> Iterator[Server]:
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
    try:
        while not is_ready(server):
            if process.poll() is not None:
                raise RuntimeError(f"the server did not start; see {options.log}")
            time.sleep(0.1)
        yield server
    finally:
        process.kill()
        process.wait()


def is_ready(server: Server) -> bool:
    try:
        return bool(server.json("/readyz"))
    except ConnectionError:
        return False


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


def is_finished(tenant: Caller, review: str) -> bool:
    answer = tenant.fetch_json(f"/v1/reviews/{review}?limit=0&wait_ms=300000")
    return bool(answer.get("status") == "done" and answer["progress"]["failed"] == 0)


def judge(server: Server, callers: list[Caller], memory: list[int]) -> list[tuple[bool, str]]:
    outcomes = Counter(outcome for caller in callers for outcome in caller.outcomes)
    verdicts = [(outcomes.keys() <= ALLOWED, f"only answers and named refusals: {dict(sorted(outcomes.items()))}")]
    for caller in filter(lambda caller: caller.analysis_ms, callers):
        p99, count = percentile(caller.analysis_ms, 0.99), len(caller.analysis_ms)
        verdicts.append((p99 <= MOST_P99_MS, f"{caller.name}: p99 {p99:.0f} ms over {count} analyses of 200 ms"))
        refused = caller.outcomes.count("429")
        verdicts.append((refused == 0, f"{caller.name}: {refused} requests got 429"))
    if server.process.poll() is not None:
        return [*verdicts, (False, f"the server ended with {server.process.returncode}")]
    finished = [is_finished(caller, review) for caller in callers for review in caller.reviews]
    size, peak = len(memory) // 4, server.megabytes()
    quarters = [round(statistics.median(memory[start * size : (start + 1) * size])) for start in range(4)]
    return [
        *verdicts,
        (all(finished), f"{sum(finished)} of {len(finished)} accepted reviews finished"),
        (quarters[3] <= 1.15 * quarters[1], f"memory is level: the quarters' medians are {quarters} MB"),
        (peak < MOST_MEGABYTES, f"memory peaked at {peak} MB"),
    ]


def enrol(site: Caller, name: str, tokens: int) -> Caller:
    """A student of the site's, with so many tokens."""
    site.call(f"/v1/players/{name}", {"names": [name]}, "PUT")
    bearers = [site.fetch_json("/v1/tokens", {"player": name, "positions": True})["token"] for _ in range(tokens)]
    return Caller(name, bearers, site.port, site.until, site.games, site.fens)


def reviewed_game(site: Caller, review: str | None) -> Any:
    """Waits for the review, also through the outage."""
    for _ in range(60):
        if games := site.fetch_json(f"/v1/reviews/{review}?wait_ms=300000").get("games"):
            return games[0]
    return None


def review_idly(options: argparse.Namespace, game: str) -> Any:
    with tempfile.TemporaryDirectory() as folder, start_server(options, f"sqlite://{folder}/idle.db") as server:
        site = Caller("club", ["club-key"], server.port, 0, [], [])
        return reviewed_game(site, site.submit(game.encode(), f"nodes={options.nodes}"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", required=True, help="a PGN file, plain or zstd")
    parser.add_argument("--binary", default="target/release/kibitz")
    parser.add_argument("--seconds", type=int, default=1_800, help="180 at the least, for the review")
    parser.add_argument("--nodes", type=int, default=30_000, help="for the review that is made twice")
    parser.add_argument("--log", default=os.devnull, help="a file for the server's warnings")
    options = parser.parse_args()
    *games, compared_game = read_games(options.games, 501)
    idle_review = review_idly(options, compared_game)
    with contextlib.ExitStack() as stack:
        postgres = Postgres(stack.enter_context(tempfile.TemporaryDirectory()))
        postgres.start()
        stack.callback(postgres.stop)
        server = stack.enter_context(start_server(options, postgres.url))

        sites = [Caller(name, [f"{name}-key"], server.port, 0, games, []) for name in TENANTS]
        club = sites[1]
        students = [enrol(club, "eve", 4), *(enrol(club, name, 1) for name in QUIET_STUDENTS)]
        club.call("/v1/players/eve/games?nodes=5000&wait_ms=300000", LOST_GAME)
        scored = (club.fetch_json("/v1/evaluate", {"pgn": game}) for game in games[:60])
        fens = [result["fen"] for answer in scored for result in answer["results"][10:-1]]
        until = time.monotonic() + options.seconds
        callers = [replace(caller, until=until, fens=fens) for caller in sites + students]
        behaviours = [loud, quiet, quiet, hostile_student, *[quiet_student] * len(QUIET_STUDENTS)]
        # A process for each, so that a loud one's threads do not delay the others' clocks.
        with ProcessPoolExecutor(len(callers)) as processes:
            running = [processes.submit(*client) for client in zip(behaviours, callers, strict=True)]
            time.sleep(3)
            review = replace(club, reviews=[]).submit(compared_game.encode(), f"nodes={options.nodes}")
            memory = watch(server, postgres, options.seconds - 3)
            was_in_time = club.fetch_json(f"/v1/reviews/{review}?limit=0").get("status") == "done"
        verdicts = judge(server, [caller.result() for caller in running], memory)
        is_same = "moves" in (idle_review or {}) and reviewed_game(club, review) == idle_review
        verdicts.append((was_in_time, "a review finished under this load"))
        verdicts.append((is_same, "it equals one made on an idle server"))
    for holds, text in verdicts:
        print("ok    " if holds else "FAILED", text)
    sys.exit(0 if all(holds for holds, _ in verdicts) else 1)


if __name__ == "__main__":
    main()
