#!/usr/bin/env python3
"""Checks the manual's relative links, and runs its examples against a server of its own.

The `sh` blocks of PAGES run in order in one shell, as a reader would type them. `docker compose up` starts the binary
that KIBITZ names instead, on a free port. A `json` or `text` block right after a command shows its answer. The real
answer must have every field that is shown, with the same type; its numbers and sentences may differ.
"""

import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# A page may use what the pages before it have set up.
PAGES = [
    "tutorial",
    "integrating",
    "reviews",
    "reasons",
    "players",
    "progress",
    "homework",
    "repertoires",
    "preparation",
    "assistants",
]
ADDRESS_IN_PAGES = "127.0.0.1:8080"
TIMEOUT_S = 600

# The settings that a page puts before `docker compose up` reach the server, as they do through the compose file.
PRELUDE = r"""
set -euo pipefail
docker() {
    [[ $* == "compose up"* ]]
    : >server.log
    "$KIBITZ" serve --listen 127.0.0.1:0 --database-url sqlite://kibitz.db >>server.log 2>&1 &
    until ADDRESS=$(grep -oP 'listening on http://\K[0-9.:]+' server.log); do
        kill -0 $! || { cat server.log >&2; return 1; }
        sleep 0.1
    done
}
"""
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@dataclass
class Example:
    place: str
    command: str
    # The language and the text of the answer that the page shows.
    answer: tuple[str, str] | None = None


def anchors(page: Path) -> set[str]:
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.+)$", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links() -> Iterator[str]:
    for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("models/*.md")]):
        for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", BLOCK.sub("", page.read_text())):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                yield f"{page.relative_to(ROOT)}: the link to {link} is broken"


def examples(name: str) -> list[Example]:
    text = (ROOT / "docs" / f"{name}.md").read_text()
    found: list[Example] = []
    command_end = None
    for block in BLOCK.finditer(text):
        language, body = block.groups()
        if language == "sh":
            line = text.count("\n", 0, block.start()) + 1
            found.append(Example(f"docs/{name}.md:{line}", body))
            command_end = block.end()
        elif command_end is not None and not text[command_end : block.start()].strip():
            found[-1].answer = (language, body)
    if not found:
        raise SystemExit(f"docs/{name}.md has no example")
    return found


def run(steps: list[Example]) -> list[str]:
    """What each example printed."""
    script = PRELUDE + "".join(
        f"{{\n{step.command.replace(ADDRESS_IN_PAGES, '$ADDRESS')}}} >{index}.out\n" for index, step in enumerate(steps)
    )
    environment = {name: value for name, value in os.environ.items() if not name.startswith("KIBITZ_")}
    environment["KIBITZ"] = str(Path(os.environ.get("KIBITZ", ROOT / "target/debug/kibitz")).resolve())
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "docs").symlink_to(ROOT / "docs")
        # In a process group of its own, so that the server ends with it.
        shell = subprocess.Popen(["bash", "-c", script], cwd=folder, env=environment, start_new_session=True)
        try:
            with contextlib.suppress(subprocess.TimeoutExpired):
                shell.wait(TIMEOUT_S)
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
            shell.wait()
        outputs = [path.read_text() for path in sorted(folder.glob("*.out"), key=lambda path: int(path.stem))]
    if shell.returncode != 0:
        if not outputs:
            raise SystemExit("the shell could not start the first example")
        failed = steps[len(outputs) - 1]
        raise SystemExit(f"{failed.place}: this failed:\n{failed.command}{outputs[-1]}")
    return outputs


def differences(shown: object, real: object, path: str) -> list[str]:
    """Where `real` lacks something that is shown. A shown list may leave out any of its items."""
    if isinstance(shown, dict) and isinstance(real, dict):
        return [
            difference
            for field, value in shown.items()
            for difference in (
                differences(value, real[field], f"{path}.{field}") if field in real else [f"{path}.{field} is missing"]
            )
        ]
    if isinstance(shown, list) and isinstance(real, list):
        return [
            difference
            for item in shown
            for difference in min(
                (differences(item, other, f"{path}[]") for other in real), key=len, default=[f"{path} is empty"]
            )
        ]
    are_numbers = {type(shown), type(real)} <= {int, float}
    if shown is None or are_numbers or type(shown) is type(real):
        return []
    return [f"{path} is {json.dumps(real)[:200]}"]


def wrong_answers(step: Example, output: str) -> list[str]:
    match step.answer:
        case ("json", shown):
            try:
                return differences(json.loads(shown), json.loads(output), "the answer")
            except json.JSONDecodeError as error:
                return [f"not JSON: {error.doc[:200]}"]
        case (_, shown) if shown.split()[:1] != output.split()[:1]:
            return [f"the answer starts otherwise: {output[:200]}"]
        case _:
            return []


def main() -> None:
    steps = [step for name in PAGES for step in examples(name)]
    faults = list(broken_links())
    for step, output in zip(steps, run(steps), strict=True):
        faults += [f"{step.place}: {fault}" for fault in wrong_answers(step, output)]
    if faults:
        sys.exit("\n".join(faults))
    print(f"the manual's links resolve, and its {len(steps)} examples work")


if __name__ == "__main__":
    main()
