"""A client for `pyright-langserver`, which must be on PATH."""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urlparse

Record = dict[str, Any]

BATCH = 100  # Requests in flight: few enough to fit in a pipe, so that writing never blocks.


class Place(NamedTuple):
    """Where an identifier starts. Lines count from 1, columns in UTF-16 units from 0."""

    path: Path
    line: int
    column: int


class Pyright:
    """The little of a language-server client that it takes to ask about names."""

    def __init__(self, root: Path, files: list[Path]) -> None:
        self.process = subprocess.Popen(
            ["pyright-langserver", "--stdio"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout
        self.version = "?"
        # Offering to pull diagnostics, and never doing so, stops the server from checking files.
        capabilities = {
            "workspace": {"configuration": True},
            "textDocument": {"diagnostic": {"dynamicRegistration": True}},
        }
        self.ask(
            "initialize",
            [
                {
                    "processId": None,
                    "rootUri": root.as_uri(),
                    "capabilities": capabilities,
                    "workspaceFolders": [{"uri": root.as_uri(), "name": root.name}],
                }
            ],
        )
        self.send(method="initialized", params={})
        self.send(method="workspace/didChangeConfiguration", params={"settings": None})
        for path in files:
            self.send(
                method="textDocument/didOpen",
                params={
                    "textDocument": {
                        "uri": path.as_uri(),
                        "languageId": "python",
                        "version": 1,
                        "text": path.read_text("utf-8"),
                    }
                },
            )

    def send(self, **message: Any) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.input.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.input.flush()

    def receive(self) -> Record:
        lines = iter(lambda: self.output.readline().strip(), b"")
        headers = {name: value for name, value in (line.split(b": ") for line in lines)}
        if not headers:
            sys.exit("pyright stopped")
        message: Record = json.loads(self.output.read(int(headers[b"Content-Length"])))
        return message

    def ask(self, method: str, batch: list[Record]) -> list[Any]:
        for number, params in enumerate(batch):
            self.send(id=number, method=method, params=params)
        results: dict[int, Any] = {}
        while len(results) < len(batch):
            match self.receive():
                case {
                    "method": "workspace/configuration",
                    "id": number,
                    "params": {"items": items},
                }:
                    settings = {"python": {"pythonPath": sys.executable}}
                    self.send(
                        id=number, result=[settings.get(item.get("section")) for item in items]
                    )
                case {"method": _, "id": number}:
                    self.send(id=number, result=None)
                case {"method": "window/logMessage", "params": {"message": text}}:
                    if found := re.match(r"Pyright language server (\S+)", text):
                        self.version = found[1]
                case {"error": error}:
                    sys.exit(f"pyright: {error}")
                case {"id": number, "result": result}:
                    results[number] = result
        return [results[number] for number in range(len(batch))]

    def locate(self, places: list[Place], what: str = "declaration") -> list[list[Place]]:
        """Each name's `declaration`, `typeDefinition` or `references`; a module has no place."""
        queries = [
            {
                "textDocument": {"uri": path.as_uri()},
                "position": {"line": line - 1, "character": column},
                "context": {"includeDeclaration": False},
            }
            for path, line, column in places
        ]
        answers = [
            answer or []
            for start in range(0, len(queries), BATCH)
            for answer in self.ask(f"textDocument/{what}", queries[start : start + BATCH])
        ]
        return [
            [
                Place(
                    Path(unquote(urlparse(hit["uri"]).path)), start["line"] + 1, start["character"]
                )
                for hit in answer
                if (start := hit["range"]["start"]) != hit["range"]["end"]
            ]
            for answer in answers
        ]
