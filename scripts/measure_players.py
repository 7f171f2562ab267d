"""Measures the weekly loop on one player's games. Each step keeps its work in --work, so it can be run again.

history    uploads the games in overlapping weekly batches, and counts games and exercises
referee    has a UCI engine check what those exercises accept and refuse
shuffle    deals the history's dates out at random, and counts the claims of a change
timing     multiplies the history without searching, and times the report, the due exercises, the tree and a group
opponents  imports the games without a review, and times that and the preparation for such an opponent
"""

import argparse
import datetime
import json
import math
import random
import re
import sqlite3
import statistics
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

PLAYER = "/v1/players/student"
# From Stockfish 17.1's centipawns to Lichess's.
REFEREE_SCALE = 1.33
MISTAKE = 10.0


class Server:
    def __init__(self, url: str, pid: int) -> None:
        self.url, self.pid = url, pid

    def call(self, path: str, body: Any = None, method: str | None = None) -> Any:
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        with urllib.request.urlopen(urllib.request.Request(self.url + path, data, method=method)) as response:
            return json.load(response)

    def everything(self, name: str) -> Iterator[Any]:
        offset = 0
        while offset is not None:
            page = self.call(f"{PLAYER}/{name}?limit=100&offset={offset}")
            yield from page[name]
            offset = page["next_offset"]

    def peak_megabytes(self) -> int:
        return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.pid}/status").read_text())[0]) // 1024


@contextmanager
def serve(args: argparse.Namespace, database: Path) -> Iterator[Server]:
    log = args.work / "server.log"
    flags = ["--listen", "127.0.0.1:0", "--workers", str(args.workers), "--database-url", f"sqlite://{database}"]
    with log.open("w") as sink, subprocess.Popen([args.kibitz, "serve", *flags], stderr=sink) as process:
        try:
            while not (found := re.search(r"listening on (http://[\d.:]+)", log.read_text())):
                if process.poll() is not None:
                    raise SystemExit(log.read_text())
                time.sleep(0.1)
            yield Server(found[1], process.pid)
        finally:
            process.terminate()


def copy_of_history(args: argparse.Namespace) -> Path:
    """The steps that attempt exercises or change rows leave the history as it was."""
    path: Path = args.work / "scratch.db"
    for stale in args.work.glob("scratch.db*"):
        stale.unlink()
    with closing(sqlite3.connect(f"file:{args.work / 'history.db'}?mode=rw", uri=True)) as source:
        source.execute("VACUUM INTO ?", [str(path)])
    return path


def history(args: argparse.Namespace) -> None:
    text = subprocess.run(["zstd", "-dcf", args.games], capture_output=True, text=True, check=True).stdout
    games = re.split(r"\n(?=\[Event )", text)[args.skip :][: args.count]
    weeks: dict[tuple[int, ...], list[str]] = {}
    for game in games:
        date = datetime.date(*map(int, re.findall(r'\[Date "(\d+)\.(\d+)\.(\d+)"', game)[0]))
        weeks.setdefault(date.isocalendar()[:2], []).append(game)
    with serve(args, args.work / "history.db") as server:
        server.call(PLAYER, {"names": [args.name]}, "PUT")
        batches, effort = list(weeks.values()), f"?nodes={args.nodes}" if args.nodes else ""
        for before, week in zip([[], *batches], batches, strict=False):
            review = server.call(f"{PLAYER}/games{effort}", "\n".join(before + week).encode())
            while review["status"] in ("queued", "running"):
                review = server.call(f"/v1/reviews/{review['id']}?wait_ms=60000&limit=0")
        kept, exercises = list(server.everything("games")), list(server.everything("exercises"))
        positions = {position(exercise["fen"]) for exercise in exercises}
        errors = [
            position(move["fen_before"])
            for game in kept
            for move in server.call(f"{PLAYER}/games/{game['id']}")["moves"]
            if move["side"] == game["side"] and move["label"] in ("mistake", "blunder")
        ]
    covered = sum(error in positions for error in errors)
    print(f"{len(games)} games in {len(batches)} overlapping batches; {len(kept)} in the history")
    print(f"{len(exercises)} exercises, for {covered} of {len(errors)} errors ({100 * covered / len(errors):.1f}%)")


def position(fen: str) -> str:
    return " ".join(fen.split()[:4])


class Referee:
    def __init__(self, process: "subprocess.Popen[str]", nodes: int) -> None:
        self.process, self.nodes = process, nodes

    def search(self, fen: str, only: str | None = None) -> tuple[str, float]:
        """The best move, and the mover's win percent."""
        assert self.process.stdin and self.process.stdout
        restriction = f" searchmoves {only}" if only else ""
        print(f"position fen {fen}\ngo nodes {self.nodes}{restriction}", file=self.process.stdin, flush=True)
        centipawns = 0.0
        while not (line := self.process.stdout.readline()).startswith("bestmove"):
            if not line:
                raise SystemExit("the referee has stopped")
            if (score := re.search(r"score (cp|mate) (-?\d+)", line)) and "bound" not in line:
                centipawns = int(score[2]) * (REFEREE_SCALE if score[1] == "cp" else 1000)
        return line.split()[1], 100 / (1 + math.exp(-0.00368208 * max(-1000, min(1000, centipawns))))


def check_exercise(server: Server, engine: Referee, exercise: Any) -> dict[str, Any]:
    """Tries the referee's move, the solution, the game's move, and those that people and Kibitz like most."""
    fen, attempts = exercise["fen"], f"{PLAYER}/exercises/{exercise['id']}/attempts"
    best, standard = engine.search(fen)
    likely = server.call("/v1/human-moves", {"fen": fen, "ratings": [1700]})["ratings"][0]["moves"][:3]
    lines = server.call("/v1/analyze", {"fen": fen, "nodes": 30_000, "multipv": 3})["lines"]
    solution = server.call(attempts, {"give_up": True})["solution"]
    moves = {best, *(move["uci"] for move in [solution[0], exercise["played"], *likely])}
    moves |= {line["uci"][0] for line in lines}
    accepted = [move for move in sorted(moves) if server.call(attempts, {"moves": [move]})["result"] != "wrong"]
    losses = {move: round(standard - engine.search(fen, move)[1], 1) for move in accepted if move != best}
    return {"fen": fen, "best": best, "refused": best not in accepted, "tried": len(moves), "losses": losses}


def referee(args: argparse.Namespace) -> None:
    path = args.work / f"referee-{args.referee_nodes}.json"
    checked: dict[str, Any] = json.loads(path.read_text()) if path.exists() else {}
    process = subprocess.Popen([args.engine], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    with process, serve(args, copy_of_history(args)) as server:
        # An id is a hash, so the first by id are a fair sample.
        tactics = (found for found in server.everything("exercises") if found["kind"] != "convert")
        exercises = sorted(tactics, key=lambda found: found["id"])
        for exercise in exercises[args.skip :][: args.count]:
            if exercise["id"] not in checked:
                checked[exercise["id"]] = check_exercise(server, Referee(process, args.referee_nodes), exercise)
                path.write_text(json.dumps(checked))
    refused = [found for found in checked.values() if found["refused"]]
    lenient = [found for found in checked.values() if max(found["losses"].values(), default=0) > MISTAKE]
    wrong = {found["fen"]: found for found in refused + lenient}
    for found in wrong.values():
        print(found)
    print(f"{len(checked)} exercises, {sum(found['tried'] for found in checked.values())} moves tried")
    print(f"best move refused in {len(refused)}; a move that loses over {MISTAKE:.0f} accepted in {len(lenient)}")
    print(f"either: {100 * len(wrong) / len(checked):.1f}%")


def shuffle(args: argparse.Namespace) -> None:
    path, dealer, claims = copy_of_history(args), random.Random(1), 0
    with serve(args, path) as server, closing(sqlite3.connect(path, timeout=30)) as database:
        ids, times = map(list, zip(*database.execute("SELECT id, played_at FROM player_games"), strict=True))
        print("as played:", server.call(f"{PLAYER}/report")["change"]["text"])
        for _ in range(args.count):
            dealer.shuffle(times)
            with database:
                update = "UPDATE player_games SET played_at = ? WHERE id = ?"
                database.executemany(update, zip(times, ids, strict=True))
            claims += server.call(f"{PLAYER}/report")["change"]["significant"]
    print(f"{len(ids)} games shuffled {args.count} times: {claims} claims ({100 * claims / args.count:.1f}%)")


def multiply(path: Path, games: int) -> None:
    """Repeats the history back in time, with new ids and new exercises, and cuts it to that many games."""
    with closing(sqlite3.connect(path)) as database, database:
        count, span = database.execute("SELECT COUNT(*), MAX(played_at) - MIN(played_at) FROM player_games").fetchone()
        # The column that takes a new value in each copy.
        keys = {"player_games": "id", "player_exercises": "position"}
        keys |= dict.fromkeys(["player_reviews", "player_examples", "player_moves"], "game")
        for table, key in keys.items():
            columns = [row[1] for row in database.execute(f"PRAGMA table_info({table})")]
            database.execute(f"CREATE TEMP TABLE original_{table} AS SELECT * FROM {table}")
            for copy in range(1, math.ceil(games / count)):
                changed = {key: f"{key} + {copy}", "played_at": f"played_at - {copy * span}"}
                values = ", ".join(changed.get(column, column) for column in columns)
                database.execute(f"INSERT INTO {table} SELECT {values} FROM original_{table}")
        latest = "SELECT id FROM player_games ORDER BY played_at DESC LIMIT ?"
        database.execute(f"DELETE FROM player_games WHERE id NOT IN ({latest})", [games])
        database.execute("DELETE FROM player_moves WHERE game NOT IN (SELECT id FROM player_games)")


def time_route(server: Server, route: str, count: int) -> None:
    times = []
    for _ in range(count):
        started = time.perf_counter()
        server.call(route)
        times.append(1000 * (time.perf_counter() - started))
    median, peak = statistics.median(times), server.peak_megabytes()
    print(f"  {route}: median {median:.1f} ms, slowest {max(times):.1f} ms; peak memory {peak} MB")


def make_group(path: Path, size: int) -> None:
    """Copies the player, with what a group's report reads of them."""
    with closing(sqlite3.connect(path)) as database, database:
        for table, key in {"players": "key", "player_games": "player", "player_exercises": "player"}.items():
            columns = [row[1] for row in database.execute(f"PRAGMA table_info({table})")]
            database.execute(f"CREATE TEMP TABLE one_{table} AS SELECT * FROM {table}")
            for copy in range(1, size):
                changed = {key: str(copy), "task": "NULL"} | ({"id": f"'copy {copy}'"} if table == "players" else {})
                values = ", ".join(changed.get(column, column) for column in columns)
                database.execute(f"INSERT INTO {table} SELECT {values} FROM one_{table}")
        database.execute("INSERT INTO player_groups SELECT key, tenant, 'class' FROM players")


def timing(args: argparse.Namespace) -> None:
    for games in (1_000, 10_000):
        path = copy_of_history(args)
        multiply(path, games)
        with serve(args, path) as server:
            exercises = server.call(f"{PLAYER}/exercises")["total"]
            print(f"{games} games, {exercises} exercises; peak memory {server.peak_megabytes()} MB before")
            for route in ("report", "exercises?due=true", "openings?side=white"):
                time_route(server, f"{PLAYER}/{route}", args.count)
    for size in (30, 300):
        path = copy_of_history(args)
        multiply(path, 1_000)
        make_group(path, size)
        with serve(args, path) as server:
            print(f"{size} players of 1000 games")
            time_route(server, "/v1/groups/class/report", 3)


def opponents(args: argparse.Namespace) -> None:
    games = subprocess.run(["zstd", "-dcf", args.games], capture_output=True, check=True).stdout
    for stale in args.work.glob("opponents.db*"):
        stale.unlink()
    with serve(args, args.work / "opponents.db") as server:
        for player in (PLAYER, "/v1/players/rival"):
            server.call(player, {"names": [args.name]}, "PUT")
            started = time.perf_counter()
            added = server.call(f"{player}/games?review=false", games)["history"]["added"]
            print(f"{added} games imported in {time.perf_counter() - started:.1f} s")
        for side in ("white", "black"):
            time_route(server, f"{PLAYER}/preparation?opponent=rival&side={side}", args.count)


def main() -> None:
    steps = {"history": (history, 200), "referee": (referee, 10**9), "shuffle": (shuffle, 200), "timing": (timing, 15)}
    steps["opponents"] = (opponents, 15)
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("step", choices=steps)
    parser.add_argument("--kibitz", default="target/release/kibitz")
    parser.add_argument("--work", type=Path, default=Path("target/players"))
    parser.add_argument("--count", type=int, help="games, exercises, shuffles or requests")
    parser.add_argument("--skip", type=int, default=0, help="games or exercises to pass over")
    parser.add_argument("--games", default="../shared/data/one-player.pgn.zst")
    parser.add_argument("--name", default="Student", help="the player in those games")
    parser.add_argument("--nodes", type=int, help="for the reviews, in place of the default")
    parser.add_argument("--workers", type=int, default=1, help="games that the server reviews at once")
    parser.add_argument("--engine", default="stockfish17")
    parser.add_argument("--referee-nodes", type=int, default=1_000_000)
    args = parser.parse_args()
    run, count = steps[args.step]
    args.count, args.work = args.count or count, args.work.resolve()
    args.work.mkdir(parents=True, exist_ok=True)
    run(args)


if __name__ == "__main__":
    main()
