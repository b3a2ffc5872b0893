"""Time the memory, through the command line, against a scan with rapidfuzz.

    MARIANWRAP_DATA=... python tools/bench_memory.py [--ten-times]

The memory is every en-fr table under MARIANWRAP_DATA/data, less the queries. Every time is that
of a whole command, start-up included.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from marianwrap.formats.plain import read_lines
from marianwrap.outputs import write_lines

HELD_OUT = 30_000
SCANNED = 150
SCORES = ("edit", "words", "idf")
# A child inherits its parent's peak memory, so commands start from a small process.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[2:], stdout=open(sys.argv[1], "wb"), check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


class Case(NamedTuple):
    score: str
    threshold: float
    scan_cutoff: float
    queries: int  # about ten seconds' worth; past HELD_OUT they repeat, and nothing caches them


CASES = [
    Case("edit", 0.89, 0.89, 180_000),
    Case("edit", 0.8, 0.8, 60_000),
    Case("edit", 0.7, 0.7, 3_000),
    Case("words", 0.8, 0.8, 420_000),
    Case("words", 0.5, 0.8, 150_000),
    Case("idf", 15, 0.8, 180_000),
]


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def tm(work: Path, *arguments: object, threads: int = 1) -> Cost:
    command = [sys.executable, "-m", "marianwrap", "tm", *arguments, "--threads", threads]
    launch = [sys.executable, "-c", LAUNCHER, work / "output", *command]
    done = subprocess.run(list(map(str, launch)), capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    return Cost(*map(float, done.stdout.split()))


def search(work: Path, memory: Path, case: Case, queries: Iterable[str], threads: int = 1) -> Cost:
    write_lines(work / "queries", queries)
    options = "--score", case.score, "--threshold", case.threshold, "--json"
    return tm(work, "search", memory, work / "queries", *options, threads=threads)


def scan(sources: list[str], queries: list[str], cutoff: float) -> tuple[float, list[float]]:
    """Seconds a query, and each query's best score."""
    start = time.perf_counter()
    found = [
        process.extractOne(
            query, sources, scorer=Levenshtein.normalized_similarity, score_cutoff=cutoff - 1e-6
        )
        for query in queries
    ]
    return (time.perf_counter() - start) / len(queries), [best[1] if best else 0 for best in found]


def check_against_scan(output: Path, expected: list[float]) -> None:
    for line, score in zip(read_lines(output), expected, strict=False):
        result = json.loads(line)
        if abs(sum(match["score"] for match in result["matches"]) - score) > 1e-9:
            sys.exit(f"the scan finds {score}, and the index {result}")


def crossed(rows: list[tuple[str, str]], rng: random.Random) -> Iterator[tuple[str, str]]:
    """New units of the same style and size: half of one unit, then half of a similar one."""
    rows = sorted(rows, key=lambda row: len(row[0]) * rng.uniform(0.9, 1.1))
    for (one, target), (other, _) in zip(rows, rows[1:] + rows[:1], strict=True):
        yield one[: len(one) // 2] + other[len(other) // 2 :], target


def build(work: Path, name: str, rows: Iterable[tuple[str, str]], query: str) -> dict[str, object]:
    memory, table = work / f"{name}.db", work / f"{name}.tsv"
    write_lines(table, map("\t".join, rows))
    figures: dict[str, object] = {"Add and index": tm(work, "add", memory, table, "--pair=en-fr")}
    table.unlink()
    for score in SCORES:
        case = next(case for case in CASES if case.score == score)
        figures[f"First query, `{score}`"] = search(work, memory, case, [query])
    write_lines(table, (f"A new sentence, number {n}\tUne phrase" for n in range(100)))
    figures["Add 100 more units"] = tm(work, "add", memory, table)
    index = sum(file.stat().st_size for file in work.glob(f"{name}.db.index/*"))
    figures["Database, index"] = f"{memory.stat().st_size >> 20:,} MB, {index >> 20:,} MB"
    return figures


def show(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    show(*cells)
    show(*["---"] * len(cells))


def against_scan(work: Path, sources: list[str], queries: list[str]) -> None:
    heading("Score", "Threshold", "Queries", "Scan, ms", "Index, µs", "Ratio", "Two threads")
    scans = {}
    for case in CASES:
        if case.scan_cutoff not in scans:
            scans[case.scan_cutoff] = scan(sources, queries[:SCANNED], case.scan_cutoff)
        slow, expected = scans[case.scan_cutoff]
        one, two = (
            search(work, work / "once.db", case, islice(cycle(queries), case.queries), threads)
            for threads in (1, 2)
        )
        if case.score == "edit":
            check_against_scan(work / "output", expected)
        fast = one.seconds / case.queries
        figures = f"{slow * 1e3:.0f}", f"{fast * 1e6:,.0f}", f"{slow / fast:,.0f}x"
        gain = f"{one.seconds / two.seconds:.2f}x"
        show(f"`{case.score}`", case.threshold, f"{case.queries:,}", *figures, gain)


def ten_times(
    work: Path, rows: list[tuple[str, str]], queries: list[str], once: dict[str, object]
) -> None:
    rng = random.Random(2)
    more = (row for copy in range(10) for row in (crossed(rows, rng) if copy else rows))
    heading("One thread", "The memory", "Ten times its size")
    for name, figure in build(work, "ten", more, queries[0]).items():
        show(name, once[name], figure)
    for case in CASES:
        some = queries[: case.queries // 15]
        costs = (search(work, work / name, case, some) for name in ("once.db", "ten.db"))
        show(f"{len(some):,} queries, `{case.score}` at {case.threshold}", *costs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument(
        "--ten-times", action="store_true", help="compare with ten times the size (10 GB of disk)"
    )
    options = parser.parse_args()
    tables = sorted(Path(os.environ.get("MARIANWRAP_DATA", "")).glob("data/*/*.en-fr.tsv.gz"))
    if not tables:
        parser.error("set MARIANWRAP_DATA to the folder that holds data/")
    rows = [line.partition("\t")[::2] for table in tables for line in read_lines(table)]
    queries = random.Random(1).sample(sorted({source for source, _ in rows}), HELD_OUT)
    held_out = set(queries)
    rows = [row for row in rows if row[0] not in held_out]
    sources = list(dict.fromkeys(source for source, _ in rows))
    print(f"{len(rows):,} pairs, {len(sources):,} distinct sources")
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        build(work, "warm", rows[:100], queries[0])  # numba compiles once after installing
        once = build(work, "once", rows, queries[0])
        if options.ten_times:
            ten_times(work, rows, queries, once)
            return
        heading("One thread", "Cost")
        for name, figure in once.items():
            show(name, figure)
        against_scan(work, sources, queries)


if __name__ == "__main__":
    main()
