#!/usr/bin/env python3
"""Generates a client with openapi-python-client, and calls every route of a running server through it, with the
example requests. Any warning of the generator fails the check. KIBITZ_URL and KIBITZ_KEY name the server."""

import importlib
import inspect
import io
import json
import os
import re
import subprocess
import sys
import tempfile
import typing
from enum import Enum
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = json.loads((ROOT / "src/api/examples.json").read_text())
PACKAGE = "kibitz_client"
# The examples' stand-ins for ids that the server makes up.
REVIEW, GAME, EXERCISE, UPLOAD = (digit * 32 for digit in "0123")


def generate(url: str, folder: str) -> None:
    command = ["openapi-python-client", "generate", "--url", f"{url}/openapi.json", "--meta", "none"]
    options = ["--config", str(ROOT / "openapi/python-client.yml"), "--output-path", f"{folder}/{PACKAGE}"]
    subprocess.run([*command, *options, "--fail-on-warning"], check=True)
    sys.path.insert(0, folder)


def kinds_of(annotation: Any) -> tuple[Any, ...]:
    return typing.get_args(annotation) or (annotation,)


def typed(annotation: Any, value: Any) -> Any:
    """An example's value as the model or the enum that the client wants for it."""
    for kind in filter(inspect.isclass, kinds_of(annotation)):
        if hasattr(kind, "from_dict"):
            return kind.from_dict(value)
        if issubclass(kind, Enum):
            return kind(value)
    return value


class Caller:
    def __init__(self, url: str, key: str) -> None:
        self.client = importlib.import_module(PACKAGE).AuthenticatedClient(url, key, raise_on_unexpected_status=True)
        paths = self.client.get_httpx_client().get("/openapi.json").json()["paths"]
        self.operations = {
            operation["operationId"]: {"path": path, "method": method, **operation}
            for path, item in paths.items()
            for method, operation in item.items()
        }
        self.ids: dict[str, str] = {}

    def call(self, name: str, body: object = None) -> Any:
        """With the example's parameters, and its request unless a body is given."""
        module = importlib.import_module(f"{PACKAGE}.api.{self.operations[name]['tags'][0].lower()}.{name}")
        signature = inspect.signature(module.sync_detailed).parameters
        example = json.loads(re.sub(r"\b\d{32}\b", lambda id: self.ids.get(id[0], id[0]), json.dumps(EXAMPLES[name])))
        given = example.get("parameters", {}) | ({"body": example["request"]} if "request" in example else {})
        # The generator writes names in snake case, with a trailing underscore where Python has the word.
        names = {name.replace("_", ""): name for name in signature}
        spelt = {names[name.replace("_", "").lower()]: value for name, value in given.items()}
        arguments = {name: typed(signature[name].annotation, value) for name, value in spelt.items()}
        response = module.sync_detailed(client=self.client, **arguments | ({"body": body} if body else {}))
        if response.status_code >= 300 or (response.parsed is None and response.status_code != 204):
            raise RuntimeError(f"{name}: {response.status_code} {response.content[:300]!r}")
        if (
            hasattr(response.parsed, "to_dict")
            and response.parsed.to_dict().keys() != json.loads(response.content).keys()
        ):
            raise RuntimeError(f"{name}: the client's model lost or gained a field")
        return response.parsed

    def upload_files(self, name: str) -> None:
        file, form = (
            importlib.import_module(f"{PACKAGE}.types").File,
            importlib.import_module(f"{PACKAGE}.models").UploadForm,
        )
        pgn = EXAMPLES[name]["request"]["pgn"].encode()
        self.call(name, file(io.BytesIO(pgn)))
        self.call(name, form(pgn=file(io.BytesIO(pgn), "games.pgn")))


def main() -> None:
    url = os.environ["KIBITZ_URL"]
    with tempfile.TemporaryDirectory() as folder:
        generate(url, folder)
        caller = Caller(url, os.environ["KIBITZ_KEY"])
        caller.ids[REVIEW] = caller.call("create_review").id
        caller.call("put_player")
        caller.ids[UPLOAD] = caller.call("add_player_games").id
        caller.call("put_repertoire")
        caller.ids[GAME] = caller.call("list_player_games").games[0].id
        caller.ids[EXERCISE] = caller.call("list_exercises").exercises[0].id
        # What deletes comes last, and a part before its whole.
        order = sorted(
            caller.operations.items(), key=lambda item: (item[1]["method"] == "delete", -len(item[1]["path"]))
        )
        for name, operation in order:
            caller.call(name)
            if "multipart/form-data" in operation.get("requestBody", {}).get("content", {}):
                caller.upload_files(name)
        print(f"The generated client called all {len(order)} operations")


if __name__ == "__main__":
    main()
