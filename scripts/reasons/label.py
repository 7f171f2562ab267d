"""Labels faults for the ranking of reasons, and measures reviews in the same way. See docs/contributing/reasons.md.

It needs PyPI's `chess` and `zstandard`. Readers follow reader.md.
"""

import argparse
import json
import random
from collections import Counter
from pathlib import Path

import chess.engine
import faults
import figures
import sheets
from faults import Fault

GRADES = {"P*", "P", "B", "F"}


def sample(options: argparse.Namespace) -> None:
    if options.games.suffix == ".json":
        picked = faults.from_reviews(options.games, options.count)
    else:
        picked = faults.from_evaluations(options.games, options.count)
    faults.write(options.labels, faults.read(options.labels) + picked)


def write_sheets(options: argparse.Namespace) -> None:
    """For each reader, a file of positions and a file of the sentences that have no grade yet."""
    labelled, folder = faults.read(options.labels), options.folder
    folder.mkdir(parents=True, exist_ok=True)
    proposed = json.loads(options.candidates.read_text()) if options.candidates else [it["said"] for it in labelled]
    lines = {fault["id"]: fault for fault in faults.read(folder / "lines.jsonl")}
    asked: list[Fault] = []
    with chess.engine.SimpleEngine.popen_uci(options.referee) as referee:
        for fault, candidates in zip(labelled, proposed, strict=True):
            graded = {key: text for key, (_, text) in fault.get("grades", {}).items()}
            ungraded = {it["key"]: it["text"] for it in candidates if it["text"] != graded.get(it["key"])}
            if (ungraded or "said" in fault) and fault["id"] not in lines:
                lines[fault["id"]] = dict(fault)
                faults.add_lines(lines[fault["id"]], referee, options.nodes)
            if ungraded:
                order = random.Random(fault["id"]).sample(list(ungraded.items()), len(ungraded))
                asked.append({"id": fault["id"], "sentences": order})
    faults.write(folder / "lines.jsonl", list(lines.values()))
    faults.write(folder / "asked.jsonl", asked)
    for number, start in enumerate(range(0, len(asked), options.size), 1):
        part = asked[start : start + options.size]
        (folder / f"{number}.positions").write_text("".join(sheets.position(lines[it["id"]]) + "\n\n" for it in part))
        texts = (sheets.sentences(it, [text for _, text in it["sentences"]]) + "\n" for it in part)
        (folder / f"{number}.sentences").write_text("".join(texts))
    print(f"{sum(len(it['sentences']) for it in asked)} sentences on {len(asked)} faults")


def answers(folder: Path, suffix: str) -> dict[str, list[str]]:
    rows = (line.split("|") for path in folder.glob(f"*.{suffix}") for line in path.read_text().splitlines())
    return {row[0].strip(): [cell.strip() for cell in row[1:]] for row in rows if len(row) > 1}


def merge(options: argparse.Namespace) -> None:
    """Adds the readers' points and grades to the labels. A line that does not fit its sentences is named and left."""
    labelled, points, grades = (
        faults.read(options.labels),
        answers(options.folder, "points"),
        answers(options.folder, "grades"),
    )
    asked = {it["id"]: it["sentences"] for it in faults.read(options.folder / "asked.jsonl")}
    for fault in labelled:
        if fault["id"] in points and "point" not in fault:
            fault["kind"], fault["point"] = points[fault["id"]][:2]
        given, sentences = grades.get(fault["id"], [""])[0].split(), asked.get(fault["id"], [])
        if len(given) != len(sentences) or not GRADES.issuperset(given):
            print(f"{fault['id']}: the grades {given} do not fit {len(sentences)} sentences")
            continue
        for (key, text), grade in zip(sentences, given, strict=True):
            fault.setdefault("grades", {})[key] = [grade, text]
    faults.write(options.labels, labelled)
    print(Counter(grade for fault in labelled for grade, _ in fault.get("grades", {}).values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--labels", type=Path, default=Path("labels/reasons.jsonl"))
    parser.add_argument("--folder", type=Path, default=Path("lab-data/reasons"), help="for the readers' sheets")
    steps = parser.add_subparsers(required=True)
    step = steps.add_parser("sample", help="add faults to the labels")
    step.add_argument("games", type=Path, help="a .pgn.zst with evaluations, or the .json of `kibitz review --json`")
    step.add_argument("--count", type=int, required=True)
    step.set_defaults(run=sample)
    step = steps.add_parser("sheets", help="write what the readers are to read")
    step.add_argument("--candidates", type=Path, help="from `kibitz train reasons`; else the reviews' own sentences")
    step.add_argument("--referee", default="stockfish17")
    step.add_argument("--nodes", type=int, default=150_000)
    step.add_argument("--size", type=int, default=100, help="faults for one reader")
    step.set_defaults(run=write_sheets)
    steps.add_parser("merge", help="add the readers' answers to the labels").set_defaults(run=merge)
    step = steps.add_parser("figures", help="print how the reviews' first reasons were graded")
    step.set_defaults(run=lambda it: figures.report(faults.read(it.labels), faults.read(it.folder / "lines.jsonl")))
    step = steps.add_parser("agreement", help="print how often two reviews of the same games give one first claim")
    step.add_argument("reviews", type=Path, nargs=2)
    step.set_defaults(run=lambda it: figures.agreement(*it.reviews))
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
