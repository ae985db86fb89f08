"""Where the time of a cold index goes, as a row of percentages for each project.

    python3 bench/time_shares.py FATHOM ROOT...

`perf` samples cold runs for at least three seconds, and each sample counts for the first part whose
pattern fits the name of the function that it fell in. Inlining hides names, so use a binary of the
profile `quick`.
"""

import argparse
import os
import re
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

SECONDS = 3
PARTS = {
    "kernel": r"^\[k\]",
    "memory": r"\b_?mi_|__mem(move|cpy|set)|alloc::raw_vec|fathom::allocator",
    "parser": (
        r"\bts_|tree_sitter|stack_(_iter|node|head)|set_contains|pop_count|oxc_|ruff_|ra_ap_"
        r"|Grammar::parse|abridged"
    ),
    "store": r"sqlite|pcache|serde|postcard|::(packed|store|postings|manifest|terms)::|slice::sort",
    "extracting": r"codefathom_languages",
    "linking": r"codefathom_link|codefathom_index::(link|sources|own_facts)|Outline::member",
    "other": "",
}


def sampled_functions(fathom: str, root: str) -> Iterator[tuple[str, int]]:
    """The functions of one cold run, each with its number of samples."""
    with tempfile.TemporaryDirectory() as folder:
        data, environment = f"{folder}/perf.data", os.environ | {"FATHOM_CACHE_DIR": folder}
        record = ["perf", "record", "--freq=2000", "-o", data, fathom, "index", "--root", root]
        subprocess.run(record, env=environment, check=True, capture_output=True)
        report = ["perf", "report", "-i", data, "--stdio", "--sort=sym", "--fields=sample,sym"]
        lines = subprocess.run(report, check=True, capture_output=True, text=True).stdout
    for count, function in re.findall(r"^ *(\d+) +(.+)$", lines, re.MULTILINE):
        yield function, int(count)


def part_of(function: str) -> str:
    return next(part for part, pattern in PARTS.items() if re.search(pattern, function))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fathom")
    parser.add_argument("roots", nargs="+")
    options = parser.parse_args()

    print(f"| corpus | {' | '.join(PARTS)} |\n| --- |{' ---: |' * len(PARTS)}")
    for root in options.roots:
        samples: Counter[str] = Counter()
        end = time.monotonic() + SECONDS
        while time.monotonic() < end:
            for function, count in sampled_functions(options.fathom, root):
                samples[part_of(function)] += count
        shares = (f"{100 * samples[part] / samples.total():.0f}" for part in PARTS)
        print(f"| {Path(root).name} | {' | '.join(shares)} |")


if __name__ == "__main__":
    main()
