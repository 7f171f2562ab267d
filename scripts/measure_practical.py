"""Measures practical chances and the gaps of a repertoire on real games, through a server that it starts.

traps    times /v1/practical, and has a UCI engine check the traps that it names
gaps     compares how often the gaps of a repertoire are said to be met with how often the games meet them
"""

import argparse
import io
import statistics
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import chess
import chess.pgn
from measure_players import Referee, Server, serve

TRAP_LOSS = 15.0
GAP_PLIES = 8
# The borders of the bins of stated frequency.
BINS = (0.0, 0.02, 0.05, 0.1, 0.2, 0.4, 1.0)
RATING_STEP = 200


def read_games(args: argparse.Namespace) -> Iterator[chess.pgn.Game]:
    text = io.StringIO(subprocess.run(["zstd", "-dcf", args.games], capture_output=True, text=True, check=True).stdout)
    while game := chess.pgn.read_game(text):
        if game.headers.get("WhiteElo", "").isdigit() and game.headers.get("BlackElo", "").isdigit():
            yield game


def traps(server: Server, args: argparse.Namespace) -> None:
    times, losses = [], []
    with subprocess.Popen([args.engine], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        referee = Referee(process, args.referee_nodes)
        for number, game in zip(range(args.count), read_games(args), strict=False):
            # One position of each game, from ply 8 to ply 57.
            moves = list(game.mainline_moves())[: 8 + number % 50]
            ratings = [int(game.headers[f"{side}Elo"]) for side in ("White", "Black")]
            mover, other = ratings[:: 1 if len(moves) % 2 == 0 else -1]
            request = {"moves": [move.uci() for move in moves], "rating": mover, "opponent_rating": other}
            started = time.perf_counter()
            answer = server.call("/v1/practical", request | {"cache": False})
            times.append(1000 * (time.perf_counter() - started))
            for move in (move for move in answer["moves"] if move["trap"]):
                board = chess.Board(answer["fen"])
                board.push_uci(move["uci"])
                fen, reply = board.fen(), move["trap"]["reply"]["uci"]
                losses.append(referee.search(fen)[1] - referee.search(fen, reply)[1])
    slow = statistics.quantiles(times, n=20)[-1]
    print(f"{len(times)} positions: median {statistics.median(times):.0f} ms, and 95% within {slow:.0f} ms")
    print(f"{sum(loss >= TRAP_LOSS for loss in losses)} of {len(losses)} traps lose {TRAP_LOSS:.0f} points or more")


def gaps(server: Server, args: argparse.Namespace) -> None:
    """A gap's `frequency` is the probability of /v1/human-moves, so that is asked for every position of the games."""
    played: dict[tuple[int, tuple[str, ...]], Counter[str]] = {}
    for game in read_games(args):
        moves = tuple(move.uci() for move in game.mainline_moves())[:GAP_PLIES]
        for ply, move in enumerate(moves):
            rating = int(game.headers["BlackElo" if ply % 2 else "WhiteElo"])
            played.setdefault((round(rating / RATING_STEP) * RATING_STEP, moves[:ply]), Counter())[move] += 1
    totals = [[0.0, 0.0, 0.0] for _ in BINS[1:]]
    for (rating, line), counts in played.items():
        answer = server.call("/v1/human-moves", {"moves": line, "ratings": [rating]})
        for move in answer["ratings"][0]["moves"]:
            total = totals[sum(move["probability"] > border for border in BINS[1:-1])]
            total[0] += counts.total()
            total[1] += counts.total() * move["probability"]
            total[2] += counts[move["uci"]]
    for low, high, (cases, stated, observed) in zip(BINS, BINS[1:], totals, strict=False):
        print(f"{low:.0%} to {high:.0%}: stated {stated / cases:.1%}, observed {observed / cases:.1%}")


def main() -> None:
    steps = {"traps": traps, "gaps": gaps}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("step", choices=steps)
    parser.add_argument("--games", required=True, help="rated games, plain or zstd")
    parser.add_argument("--count", type=int, default=300, help="positions for the traps")
    parser.add_argument("--kibitz", default="target/release/kibitz")
    parser.add_argument("--work", type=Path, default=Path("target/practical"))
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--engine", default="stockfish17")
    parser.add_argument("--referee-nodes", type=int, default=300_000)
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    with serve(args, args.work.resolve() / "server.db") as server:
        steps[args.step](server, args)


if __name__ == "__main__":
    main()
