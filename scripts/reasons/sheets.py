"""What a reader sees of a fault: first the board and the referee's lines, and only later Kibitz's sentences."""

from typing import Any

import chess
from faults import Fault, board_before

VALUES = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9, chess.KING: 0}
SHOWN_PLIES = 12


def balance(board: chess.Board, color: chess.Color) -> int:
    return sum(VALUES[piece.piece_type] * (1 if piece.color == color else -1) for piece in board.piece_map().values())


def played_out(start: chess.Board, moves: list[str]) -> tuple[list[str], chess.Board]:
    """The first moves in SAN, each capture with what it takes, and the board once their captures have ended."""
    board, words = start.copy(), []
    for ply, move in enumerate(map(chess.Move.from_uci, moves)):
        if ply >= SHOWN_PLIES and not board.is_capture(move) and not board.is_check():
            break
        taken = board.piece_at(move.to_square) if board.is_capture(move) else None
        words.append(board.san(move) + (f"({taken.symbol().upper()})" if taken else ""))
        board.push(move)
    return words, board


def describe_line(start: chess.Board, line: dict[str, Any], before: chess.Board) -> str:
    words, end = played_out(start, line["moves"])
    score = f"{line['cp'] / 100:+.1f}" if line["mate"] is None else f"#{line['mate']}"
    return f"  [{score}, material {balance(end, before.turn) - balance(before, before.turn):+d}] {' '.join(words)}"


def describe_pieces(board: chess.Board, color: chess.Color) -> str:
    return " ".join(
        chess.piece_symbol(kind).upper().replace("P", "") + chess.square_name(square)
        for kind in reversed(chess.PIECE_TYPES)
        for square in board.pieces(kind, color)
    )


def position(fault: Fault) -> str:
    before = board_before(fault)
    played = chess.Move.from_uci(fault["moves"][-1])
    after, passed = before.copy(), before.copy()
    after.push(played)
    passed.push(chess.Move.null())
    last = f", after {chess.Board(fault['fen']).san(before.peek())}" if before.move_stack else ""
    mover, san = chess.COLOR_NAMES[before.turn].title(), played_out(before, [played.uci()])[0][0]
    return "\n".join(
        [
            f"### {fault['id']}: {mover} ({fault['rating']}){last}, played {san}",
            *(f"{8 - row} {rank.replace(' ', '')}" for row, rank in enumerate(str(before).splitlines())),
            f"White: {describe_pieces(before, chess.WHITE)}",
            f"Black: {describe_pieces(before, chess.BLACK)}",
            f"Castling: {before.castling_xfen()}. {mover}'s material: {balance(before, before.turn):+d}",
            "Best instead:",
            *(describe_line(before, line, before) for line in fault["best"]),
            f"After {san}:",
            *(describe_line(after, line, before) for line in fault["replies"]),
            *(f"If {mover} had passed:\n{describe_line(passed, line, before)}" for line in fault["threat"]),
        ]
    )


def sentences(fault: Fault, texts: list[str]) -> str:
    return "\n".join([f"### {fault['id']}", *(f"{number}. {text}" for number, text in enumerate(texts, 1))])
