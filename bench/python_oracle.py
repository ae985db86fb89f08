#!/usr/bin/env python3
"""Ground truth for a Python corpus, from pyright. README.md describes the output.

usage: python_oracle.py CORPUS_DIR > truth.jsonl

Needs Python 3.11 and `pyright-langserver` on PATH (`npm install pyright@1.1.414`). CORPUS_DIR is
the import root. Third-party imports resolve in the environment that runs this script, so use a
fresh one with the corpora's dependencies; a missing one only leaves more calls unresolved:
    pip install werkzeug==3.0.6 jinja2==3.1.4 click==8.1.7 itsdangerous==2.2.0 blinker==1.8.2
    pip install pygments==2.18.0 markdown-it-py==3.0.0 asgiref==3.8.1 sqlparse==0.5.2
"""

import ast
import hashlib
import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from pyright_client import Place, Pyright, Record

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef
Span = tuple[Path, int, int]


@dataclass
class Source:
    """A parsed file, with its definitions and assignments by the place of their names."""

    path: Path
    lines: list[bytes]
    tree: ast.Module
    definitions: dict[Place, Definition] = field(default_factory=dict)
    namesakes: dict[Definition, list[Definition]] = field(default_factory=dict)
    values: dict[Place, ast.expr] = field(default_factory=dict)
    receivers: dict[Place, Place] = field(
        default_factory=dict
    )  # From a `self` or `cls` to its class.

    def place(self, node: ast.expr) -> Place | None:
        """Where the last identifier of `a` or `a.b` is. Positions inside f-strings can be off."""
        if not isinstance(node, ast.Name | ast.Attribute) or node.end_lineno is None:
            return None
        before, name = (
            self.lines[node.end_lineno - 1][: node.end_col_offset],
            last_name(node).encode(),
        )
        if not before.endswith(name):
            return None
        return Place(
            self.path, node.end_lineno, len(before[: -len(name)].decode().encode("utf-16-le")) // 2
        )

    def name_place(self, node: Definition) -> Place:
        keyword = re.match(rb"\s*(async\s+)?(def|class)\s+", self.lines[node.lineno - 1])
        assert keyword
        return Place(self.path, node.lineno, keyword.end())

    def span(self, node: Definition) -> Span:
        return self.path, first_line(node), node.lineno


@cache
def parse(path: Path) -> Source:
    text = path.read_bytes()
    source = Source(path, text.splitlines(), ast.parse(text))
    for node in ast.walk(source.tree):
        if isinstance(node, ast.Module | Definition):
            groups: dict[str, list[Definition]] = {}
            for member in members(node):
                source.definitions[source.name_place(member)] = member
                source.namesakes[member] = groups.setdefault(member.name, [])
                source.namesakes[member].append(member)
                if isinstance(node, ast.ClassDef) and isinstance(member, Function):
                    source.receivers |= {
                        Place(path, each.lineno, each.col_offset): source.name_place(node)
                        for each in member.args.posonlyargs + member.args.args
                        if each.arg in ("self", "cls")
                    }
        elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                if place := source.place(target):
                    source.values[place] = node.value
    return source


def members(scope: ast.AST) -> Iterator[Definition]:
    """The functions and classes that a scope itself defines, also under `if` or `try`."""
    for child in ast.iter_child_nodes(scope):
        if isinstance(child, Definition):
            yield child
        elif not isinstance(child, ast.expr):
            yield from members(child)


def last_name(node: ast.expr) -> str:
    return (
        node.id
        if isinstance(node, ast.Name)
        else node.attr
        if isinstance(node, ast.Attribute)
        else ""
    )


def first_line(node: Definition) -> int:
    return min(part.lineno for part in [node, *node.decorator_list])


def decorated(node: Definition, pattern: str) -> bool:
    return any(re.fullmatch(pattern, last_name(decorator)) for decorator in node.decorator_list)


def alternatives(value: ast.expr) -> list[ast.expr]:
    match value:
        case ast.IfExp(body=one, orelse=other):
            return alternatives(one) + alternatives(other)
        case ast.BoolOp(values=values):
            return [choice for each in values for choice in alternatives(each)]
    return [value]


class Oracle:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.files = dict.fromkeys(sorted(root.rglob("*.py")))
        self.pyright = Pyright(root, list(self.files))
        self.tally: Counter[str] = Counter()

    def relative(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def symbols(self, source: Source, scope: ast.AST) -> Iterator[Record]:
        """An overloaded function is one symbol, running from its first signature to its body."""
        overloads: dict[str, int] = {}
        for node in members(scope):
            first = overloads.pop(node.name, first_line(node))
            if decorated(node, "overload") and node is not source.namesakes[node][-1]:
                overloads[node.name] = first
                continue
            yield {"type": "symbol", "name": node.name, "first": first, "line": node.lineno}
            if isinstance(node, ast.ClassDef):
                yield from self.symbols(source, node)

    def module_files(self, base: Path, dotted: str) -> list[str]:
        path = base.joinpath(*dotted.split("."))
        found = [
            file for file in (path / "__init__.py", path.with_suffix(".py")) if file in self.files
        ]
        return [self.relative(file) for file in found[:1]]

    def imports(self, source: Source) -> Iterator[tuple[ast.stmt, list[ast.alias], list[str]]]:
        """Each module that is imported: the statement, the names it binds, the files it loads."""
        for node in ast.walk(source.tree):
            if isinstance(node, ast.Import):
                yield from (
                    (node, [alias], self.module_files(self.root, alias.name))
                    for alias in node.names
                )
            elif isinstance(node, ast.ImportFrom):
                base, module = (
                    source.path.parents[node.level - 1] if node.level else self.root,
                    node.module or "",
                )
                modules = [module, *(f"{module}.{alias.name}" for alias in node.names)]
                yield (
                    node,
                    node.names,
                    sorted({file for name in modules for file in self.module_files(base, name)}),
                )

    @cache  # noqa: B019 - one oracle lives as long as the process
    def follow(self, source_path: Path, node: ast.expr) -> list[Place]:
        place = parse(source_path).place(node)
        return self.pyright.locate([place])[0] if place else []

    @cache  # noqa: B019 - one oracle lives as long as the process
    def model(self, place: Place) -> type | None:
        """A stand-in for a corpus class, so that Python's own lookup finds what it inherits."""
        if place.path not in self.files:
            return None
        source = parse(place.path)
        node = source.definitions.get(place)
        if not isinstance(node, ast.ClassDef):
            return None
        names = [base.value if isinstance(base, ast.Subscript) else base for base in node.bases]
        bases = [
            model
            for name in names
            for found in self.follow(place.path, name)[:1]
            if found != place and (model := self.model(found))
        ]
        return type(
            node.name,
            tuple(bases),
            {
                f"spans of {member.name}": [*map(source.span, source.namesakes[member])]
                for member in members(node)
            },
        )

    def spans(self, place: Place, seen: frozenset[Place] = frozenset()) -> set[Span]:
        """A declaration, and what else its call may mean: overloads, constructors, aliases."""
        if place.path not in self.files or place in seen:
            return set()
        source = parse(place.path)
        if node := source.definitions.get(place):
            return {
                *map(source.span, source.namesakes[node]),
                *self.methods(place, "__new__", "__init__"),
            }
        aliased = [
            found
            for choice in (alternatives(source.values[place]) if place in source.values else [])
            for found in self.follow(place.path, choice)
        ]
        return {(place.path, place.line, place.line)}.union(
            *(self.spans(each, seen | {place}) for each in aliased)
        )

    def methods(self, place: Place, *names: str) -> set[Span]:
        return {
            span for name in names for span in getattr(self.model(place), f"spans of {name}", [])
        }

    def is_foreign(self, source: Source, callee: ast.expr, imported: set[str]) -> bool:
        """Whether `a.b.c` starts at an import from outside the corpus, installed or not."""
        while isinstance(callee, ast.Attribute):
            callee = callee.value
        return last_name(callee) in imported and not any(
            found.path in self.files for found in self.follow(source.path, callee)
        )

    def calls(self, source: Source, imported: set[str]) -> Iterator[Record]:
        sites = {
            node: place
            for node in ast.walk(source.tree)
            if isinstance(node, ast.Call)
            and last_name(node.func) not in ("super", "__class__")
            and (place := source.place(node.func))
        }
        for (node, place), found in zip(
            sites.items(), self.pyright.locate(list(sites.values())), strict=True
        ):
            self.tally["calls"] += 1
            if not found and not self.is_foreign(source, node.func, imported):
                self.tally["unresolved"] += 1
                continue
            definitions = [parse(each.path).definitions.get(each) for each in found]
            is_value = any(
                not each or decorated(each, r"\w*property|setter") for each in definitions
            )
            spans = set().union(*map(self.spans, found))
            if is_value and spans:
                classes = [source.receivers[each] for each in found if each in source.receivers]
                for held in classes or self.pyright.locate([place], "typeDefinition")[0]:
                    spans |= self.spans(held) | self.methods(held, "__call__")
            is_new = any(isinstance(each, ast.ClassDef) for each in definitions)
            yield {
                "type": "call",
                "name": last_name(node.func),
                "first": node.lineno,
                "line": place.line,
                "form": "new"
                if is_new
                else "plain"
                if isinstance(node.func, ast.Name)
                else "member",
                "targets": sorted(
                    [self.relative(path), first, line] for path, first, line in spans
                ),
                "required": not spans
                or (not is_value and all(each.path in self.files for each in found)),
            }

    def records(self, source: Source) -> Iterator[Record]:
        yield from self.symbols(source, source.tree)
        foreign: set[str] = set()
        for node, aliases, targets in self.imports(source):
            yield {
                "type": "import",
                "first": node.lineno,
                "line": node.end_lineno,
                "targets": targets,
            }
            if not targets:
                foreign.update(alias.asname or alias.name.split(".")[0] for alias in aliases)
        yield from self.calls(source, foreign)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    oracle = Oracle(Path(sys.argv[1]).resolve())
    try:
        records = [
            {"type": record["type"], "file": oracle.relative(path)} | record
            for path in oracle.files
            for record in oracle.records(parse(path))
        ]
    finally:
        oracle.pyright.process.terminate()
    records.sort(key=lambda record: (record["file"], record["line"], json.dumps(record)))
    digests = {
        oracle.relative(path): hashlib.sha256(path.read_bytes()).hexdigest()[:12]
        for path in oracle.files
    }
    for record in [
        {"type": "header", "oracle": f"pyright {oracle.pyright.version}", "files": digests},
        *records,
    ]:
        print(json.dumps(record, separators=(",", ":")))
    print(
        f"{oracle.tally['unresolved']} of {oracle.tally['calls']} calls unresolved", file=sys.stderr
    )


if __name__ == "__main__":
    main()
