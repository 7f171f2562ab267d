"""The published figures on reasons, from a graded sample of reviewed faults."""

from collections.abc import Iterable
from pathlib import Path

import chess
import sheets
from faults import Fault, board_before, serious_moves

# Lines that end this many pawns apart are about material.
MATERIAL_GAP = 1.5
CONFIDENCE_BINS = ((0.0, 0.7), (0.7, 0.9), (0.9, 1.01))


def print_share(name: str, cases: Iterable[bool]) -> None:
    hits = list(cases)
    print(f"{name}: {sum(hits)} of {len(hits)}, {100 * sum(hits) / max(len(hits), 1):.1f}%")


def grade(fault: Fault, index: int) -> str:
    return str(fault["grades"][fault["said"][index]["key"]][0]).rstrip("*")


def material_gap(lines: Fault) -> int:
    """How much more material the mover keeps in the referee's best line than in its line after the fault."""
    before, best = board_before(lines), lines["best"][0]["moves"]
    played = lines["moves"][-1:] + (lines["replies"][0]["moves"] if lines["replies"] else [])
    ends: list[chess.Board] = [sheets.played_out(before, moves)[1] for moves in (best, played)]
    return sheets.balance(ends[0], before.turn) - sheets.balance(ends[1], before.turn)


def report(faults: list[Fault], lines: list[Fault]) -> None:
    shown = [fault for fault in faults if fault["said"]]
    print_share("Faults whose first reason makes the point", (it in shown and grade(it, 0) == "P" for it in faults))
    print_share("First reasons that make it", (grade(fault, 0) == "P" for fault in shown))
    graded = [(said, grade(fault, index)) for fault in shown for index, said in enumerate(fault["said"])]
    print_share("Sentences that are false or misleading", (given == "F" for _, given in graded))
    apart = {fault["id"] for fault in lines if material_gap(fault) >= MATERIAL_GAP}
    print_share(
        "Where the lines end apart in material, first reasons about material, mate or a draw",
        (it in shown and it["said"][0]["theme"] in ("material", "mate", "draw") for it in faults if it["id"] in apart),
    )
    for low, high in CONFIDENCE_BINS:
        within = [(said["confidence"], given) for said, given in graded if low <= (said["confidence"] or 0) < high]
        stated = sum(confidence or 0 for confidence, _ in within) / max(len(within), 1)
        print_share(f"Reasons stated at {100 * stated:.0f}% that make the point", (it == "P" for _, it in within))


def agreement(first: Path, second: Path) -> None:
    """Over the moves that both call a mistake or a blunder. Silence agrees only with silence."""

    def claims(path: Path) -> dict[tuple[int, int], tuple[str, str] | None]:
        reasons = {(game, move["ply"]): move["reason"] for game, _, move in serious_moves(path)}
        return {key: reason and (reason["kind"], reason["facts"]["claim"]) for key, reason in reasons.items()}

    one, other = claims(first), claims(second)
    both = one.keys() & other.keys()
    print_share("The same first claim", (one[key] == other[key] for key in both))
    print_share("Where both give a reason", (one[key] == other[key] for key in both if one[key] and other[key]))
