"""Picks faults from games, and asks a referee for the lines that a reader needs to judge them."""

import io
import json
import random
from collections.abc import Iterator
from itertools import islice
from math import exp
from pathlib import Path
from typing import Any

import chess
import chess.engine
import chess.pgn
import zstandard

Fault = dict[str, Any]

# Puts Stockfish 17.1's centipawns on Lichess's scale.
REFEREE_SCALE = 1.33
FAULTS_OF_A_GAME = 2
# Reviews explain inaccuracies too, so a few of them are labelled.
INACCURACY_SHARE = 0.15


def read(path: Path) -> list[Fault]:
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


def write(path: Path, faults: list[Fault]) -> None:
    path.write_text("".join(json.dumps(fault, separators=(",", ":")) + "\n" for fault in faults))


def win_percent(centipawns: float) -> float:
    return 100 / (1 + exp(-0.00368208 * centipawns))


def games(path: Path) -> Iterator[chess.pgn.Game]:
    with zstandard.open(path) as packed:
        text = io.TextIOWrapper(packed, encoding="utf-8")
        while game := chess.pgn.read_game(text):
            yield game


def from_evaluations(path: Path, count: int) -> list[Fault]:
    """Moves that lose win percent by the games' own `[%eval]` comments, a few from each game."""

    def of_game(number: int, game: chess.pgn.Game) -> list[Fault]:
        chance, found = random.Random(number), []
        for node in islice(game.mainline(), 1, None):
            last, mover = node.parent, not node.turn()
            before, after = last.eval(), node.eval()
            if before is None or after is None or last.parent is None or last.move is None:
                continue
            had, left = (win_percent(score.pov(mover).score(mate_score=2000)) for score in (before, after))
            if had - left >= 10 or (had - left >= 5 and chance.random() < INACCURACY_SHARE):
                found.append((node, last.parent, last.move, mover))
        return [
            {
                "id": f"{number}-{node.ply()}",
                "game": number,
                "rating": game.headers.get("WhiteElo" if mover else "BlackElo", "?"),
                "fen": earlier.board().fen(),
                "moves": [previous.uci(), node.move.uci()],
            }
            for node, earlier, previous, mover in chance.sample(found, min(FAULTS_OF_A_GAME, len(found)))
        ]

    numbered = enumerate(games(path), 1)
    return list(islice((fault for number, game in numbered for fault in of_game(number, game)), count))


def serious_moves(path: Path) -> Iterator[tuple[int, Fault | None, Fault]]:
    """Each mistake and blunder in the JSON of `kibitz review`, with its game's number and the move before it."""
    for game in json.loads(path.read_text())["games"]:
        for previous, move in zip([None, *game["moves"]], game["moves"], strict=False):
            if move["label"] in ("mistake", "blunder"):
                yield game["index"], previous, move


def from_reviews(path: Path, count: int) -> list[Fault]:
    """The first mistakes and blunders of some reviews, with what Kibitz said of each."""
    return [
        {
            "id": f"{game}-{move['ply']}",
            "game": game,
            "rating": (move["human"] or {}).get("rating", "?"),
            "fen": (previous or move)["fen_before"],
            "moves": [it["uci"] for it in (previous, move) if it],
            "said": [
                {"key": it["text"], "text": it["text"], "theme": it["theme"], "confidence": it.get("confidence")}
                for it in move["reasons"]
            ],
        }
        for game, previous, move in islice(serious_moves(path), count)
    ]


def board_before(fault: Fault) -> chess.Board:
    """The position in which the fault, the last of its `moves`, was played."""
    board = chess.Board(fault["fen"])
    for uci in fault["moves"][:-1]:
        board.push_uci(uci)
    return board


def add_lines(fault: Fault, referee: chess.engine.SimpleEngine, nodes: int) -> None:
    """The best moves, the best replies to the fault, and what the opponent threatened. Scores are the mover's."""
    before = board_before(fault)

    def lines(board: chess.Board, count: int, share: float) -> list[dict[str, Any]]:
        if board.is_game_over():
            return []
        # A line whose score is only a bound stops after a move or two, so the one before it stands.
        with referee.analysis(board, chess.engine.Limit(nodes=int(share * nodes)), multipv=count) as reports:
            exact = (line for line in reports if "pv" in line and not {"lowerbound", "upperbound"} & line.keys())
            by_rank = {line["multipv"]: line for line in exact}
        found = list({line["pv"][0]: line for line in by_rank.values()}.values())
        scores = [line["score"].pov(before.turn) for line in found]
        return [
            {
                "mate": score.mate(),
                "cp": round(REFEREE_SCALE * score.score(mate_score=2000)),
                "moves": [move.uci() for move in line["pv"]],
            }
            for line, score in zip(found, scores, strict=True)
        ]

    after, passed = before.copy(), before.copy()
    after.push_uci(fault["moves"][-1])
    passed.push(chess.Move.null())
    fault["replies"] = lines(after, 2, 0.7)
    fault["best"] = lines(before, 3, 1)
    fault["threat"] = [] if before.is_check() else lines(chess.Board(passed.fen()), 1, 0.1)
