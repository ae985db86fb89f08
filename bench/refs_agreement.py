#!/usr/bin/env python3
"""Measure how far `fathom refs` agrees with a language server's find-references.

Method:
- The sample is drawn, with a seed, from the named symbols of every kind that `fathom export` lists.
- A site is a file and a line. Only bound sites count on fathom's side, never `possible` ones.
- Declarations are left out of both sides: the lines on which either side declares that name.
- TypeScript treats a member, what it overrides and what overrides those as one symbol, and so a
  getter and its setter. fathom's sites are therefore united over that family, by `hierarchy`.
  pyright merges only some of a family, so it is asked about each member and its sites are united.
- pyright searches by spelling, so in Python a site under another name (an alias, or `C()` for
  `__init__`) is left out of fathom's side.
- A symbol whose very declaration the server does not find, in code that it takes for unreachable,
  is left out.
- A server's search misses sites that its own go-to-definition binds to the symbol: TypeScript's
  does not follow a destructured `require`. So the server is asked for the definition at each site
  that only fathom lists, and a site that leads to the symbol is shared. "By search alone" is the
  agreement without this step.
- Agreement is the shared sites over all sites, summed over the sample. Precision and recall take
  the server as right.

The servers are TypeScript's language service, with the oracle's options, and pyright. Both are
looked up in $FATHOM_ORACLE_DIR/node_modules. Their answers are cached by the corpus's content.
"""

import argparse
import hashlib
import json
import os
import random
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from corpus import CACHE
from pyright_client import Place, Pyright, Record

Site = tuple[str, int]
Query = tuple[str, int, int]  # A file, a line from 1 and a UTF-16 column from 0.
Hit = tuple[str, int, bool]  # A site, and whether the server calls it a declaration.

MEMBERS = {"method", "getter", "setter", "field"}
SCRIPTS = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")
TOOLS = Path(os.environ.get("FATHOM_ORACLE_DIR", ".")).resolve()


@cache
def lines_of(path: Path) -> list[str]:
    return path.read_text("utf-8-sig", errors="replace").split("\n")


class Fathom:
    """The program under test, on one corpus."""

    def __init__(self, root: Path) -> None:
        self.root = root
        records = map(json.loads, self.run("export", "--format", "jsonl").splitlines())
        self.symbols: list[Record] = [each for each in records if each["type"] == "symbol"]
        self.by_id = {symbol["id"]: symbol for symbol in reversed(self.symbols)}

    def run(self, *arguments: str) -> bytes:
        command = [os.environ.get("FATHOM_BIN", "fathom"), "--root", str(self.root), *arguments]
        done = subprocess.run(command, capture_output=True)
        if done.returncode:
            sys.exit(f"`{' '.join(command)}` failed: {(done.stderr + done.stdout).decode()}")
        return done.stdout

    def ask(self, question: str, symbol: Record) -> list[Record]:
        place = f"{symbol['file']}:{symbol['line']}:{symbol['column']}"
        answer = json.loads(self.run("--json", question, place, "--limit", "0", "--concise"))
        return list(answer["results"])

    def sample(self, extensions: tuple[str, ...], size: int, seed: int) -> list[Record]:
        """Symbols whose name is written where they are declared, so that a server can be asked."""

        def is_named(symbol: Record) -> bool:
            line = lines_of(self.root / symbol["file"])[symbol["line"] - 1]
            return bool(symbol["name"]) and line.startswith(symbol["name"], symbol["column"] - 1)

        named = [
            symbol
            for _, symbol in sorted(self.by_id.items())
            if symbol["kind"] != "file" and symbol["file"].endswith(extensions) and is_named(symbol)
        ]
        return random.Random(seed).sample(named, min(size, len(named)))

    def family(self, symbol: Record) -> list[Record]:
        """The symbol, and then the members that a server may take for the same one."""
        found = [symbol]
        for member in found:
            if member["kind"] not in MEMBERS:
                continue
            stem = member["id"].removesuffix("@get").removesuffix("@set")
            relatives = [each["id"] for each in self.ask("hierarchy", member)]
            for name in [*relatives, f"{stem}@get", f"{stem}@set"]:
                if name in self.by_id and self.by_id[name] not in found:
                    found.append(self.by_id[name])
        return found

    def sites(self, family: list[Record]) -> dict[Site, Record]:
        symbol = family[0]
        by_spelling = symbol["file"].endswith(".py")
        return {
            (site["file"], site["line"]): site
            for member in family
            for site in self.ask("refs", member)
            if site["tier"] != "possible" and (not by_spelling or site["name"] == symbol["name"])
        }

    def declarations(self, name: str) -> set[Site]:
        return {(each["file"], each["line"]) for each in self.symbols if each["name"] == name}


def ask_typescript(root: Path, queries: list[Query], question: str) -> list[list[Hit]]:
    script = Path(__file__).resolve().with_name("typescript_refs.mjs")
    command = ["node", str(script), str(root), question]
    output = subprocess.check_output(command, input=json.dumps(queries).encode(), cwd=TOOLS)
    return list(json.loads(output))


def ask_pyright(root: Path, queries: list[Query], question: str) -> list[list[Hit]]:
    os.environ["PATH"] = f"{TOOLS / 'node_modules/.bin'}{os.pathsep}{os.environ['PATH']}"
    pyright = Pyright(root, sorted(root.rglob("*.py")))
    try:
        # One at a time, because a new search cancels the one that is running.
        places = [Place(root / file, line, column) for file, line, column in queries]
        answers = [pyright.locate([place], question)[0] for place in places]
    finally:
        pyright.process.terminate()
    return [
        [
            (hit.path.relative_to(root).as_posix(), hit.line, False)
            for hit in answer
            if hit.path.is_relative_to(root)
        ]
        for answer in answers
    ]


def server_hits(
    root: Path, extensions: tuple[str, ...], symbols: list[Record], question: str
) -> list[list[Hit]]:
    """What the server finds at each place. It is started only for questions that are new."""

    def query(symbol: Record) -> Query:
        before = lines_of(root / symbol["file"])[symbol["line"] - 1][: symbol["column"] - 1]
        return symbol["file"], symbol["line"], len(before.encode("utf-16-le")) // 2

    digest = hashlib.sha256()
    for path in sorted(path for path in root.rglob("*") if path.suffix in extensions):
        digest.update(path.read_bytes() if path.is_file() else b"")
    store = CACHE / "refs" / f"{root.name}-{digest.hexdigest()[:12]}-{question}.json"
    known = json.loads(store.read_text()) if store.exists() else {}
    queries = [query(symbol) for symbol in symbols]
    if new := [each for each in dict.fromkeys(queries) if str(each) not in known]:
        ask = ask_typescript if extensions == SCRIPTS else ask_pyright
        known.update(zip(map(str, new), ask(root, new, question), strict=True))
        store.parent.mkdir(parents=True, exist_ok=True)
        store.write_text(json.dumps(known))
    return [known[str(each)] for each in queries]


@dataclass
class Comparison:
    family: list[Record]
    sites: dict[Site, Record]
    theirs: set[Site]

    @property
    def ours(self) -> set[Site]:
        return set(self.sites)


def compare(fathom: Fathom, family: list[Record], hits: list[Hit]) -> Comparison:
    symbol = family[0]
    declared = fathom.declarations(symbol["name"])
    declared |= {(file, line) for file, line, is_declaration in hits if is_declaration}
    theirs = {(file, line) for file, line, _ in hits}
    sites = {at: site for at, site in fathom.sites(family).items() if at not in declared}
    return Comparison(family, sites, theirs - declared)


def confirm(fathom: Fathom, extensions: tuple[str, ...], comparisons: list[Comparison]) -> None:
    """Add to the server's side each site of ours whose definition it gives as the symbol."""
    extra = [(each, at) for each in comparisons for at in sorted(each.ours - each.theirs)]
    sites = [each.sites[at] for each, at in extra]
    answers = server_hits(fathom.root, extensions, sites, "definition")
    for (each, at), hits in zip(extra, answers, strict=True):
        ids = {member["id"] for member in each.family}
        places = {(it["file"], it["line"]) for it in fathom.symbols if it["id"] in ids}
        if any((file, line) in places for file, line, _ in hits):
            each.theirs.add(at)


def agreement(comparisons: list[Comparison]) -> str:
    shared = sum(len(each.ours & each.theirs) for each in comparisons)
    return percent(shared, sum(len(each.ours | each.theirs) for each in comparisons))


def show(root: Path, each: Comparison) -> None:
    symbol = each.family[0]
    print(f"{symbol['id']} ({symbol['kind']}), {len(each.ours & each.theirs)} shared")
    for label, sites in ("missed", each.theirs - each.ours), ("extra", each.ours - each.theirs):
        for file, line in sorted(sites):
            print(f"  {label} {file}:{line}  {lines_of(root / file)[line - 1].strip()[:100]}")


def percent(part: int, whole: int) -> str:
    return f"{100 * part / whole:.1f}" if whole else "-"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("root", type=Path, help="the corpus; its commoner language is measured")
    parser.add_argument("--count", type=int, default=100, help="how many symbols to sample")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="list the differences")
    args = parser.parse_args()

    root = args.root.resolve()
    fathom = Fathom(root)
    in_python = sum(symbol["file"].endswith(".py") for symbol in fathom.symbols)
    extensions = (".py",) if 2 * in_python > len(fathom.symbols) else SCRIPTS
    symbols = fathom.sample(extensions, args.count, args.seed)
    known = server_hits(root, extensions, symbols, "definition")
    families = [fathom.family(symbol) for symbol, hits in zip(symbols, known, strict=True) if hits]
    asked = [family[:1] if extensions == SCRIPTS else family for family in families]
    answers = iter(
        server_hits(root, extensions, [it for group in asked for it in group], "references")
    )
    hits = [[hit for _ in group for hit in next(answers)] for group in asked]
    comparisons = [compare(fathom, *pair) for pair in zip(families, hits, strict=True)]
    by_search = agreement(comparisons)
    confirm(fathom, extensions, comparisons)
    differing = [each for each in comparisons if each.ours != each.theirs]
    for each in differing if args.show else []:
        show(root, each)

    shared = sum(len(each.ours & each.theirs) for each in comparisons)
    ours = sum(len(each.ours) for each in comparisons)
    theirs = sum(len(each.theirs) for each in comparisons)
    print(
        f"{root.name}: {len(comparisons)} symbols, {ours + theirs - shared} sites;",
        f"agreement {agreement(comparisons)} ({by_search} by search alone),",
        f"precision {percent(shared, ours)}, recall {percent(shared, theirs)},",
        f"symbols wholly agreeing {percent(len(comparisons) - len(differing), len(comparisons))}",
    )


if __name__ == "__main__":
    main()
