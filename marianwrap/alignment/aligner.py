"""Word alignment with eflomal."""

import os
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from marianwrap.cores import allowed_cores
from marianwrap.errors import MarianwrapError

Links = list[tuple[int, int]]
TokenPair = tuple[Sequence[str], Sequence[str]]

SHARD = 250_000  # pairs aligned at once, which bounds memory
_PREFIX = 5  # letters that stand for a word, so that its inflected forms pool their counts
_NEIGHBOURS = [(di, dj) for di in (0, -1, 1) for dj in (0, -1, 1) if di or dj]


def align(pairs: Iterable[TokenPair], threads: int | None = None) -> Iterator[Links]:
    """The (source, target) token links of each pair, in order."""
    pairs = iter(pairs)
    previous: list[tuple[str, str]] = []
    while shard := [(_line(source), _line(target)) for source, target in islice(pairs, SHARD)]:
        # A short last shard borrows from the one before, to have enough to learn from.
        borrowed = previous[: max(0, SHARD // 2 - len(shard))]
        yield from islice(_align_shard(shard + borrowed, threads), len(shard))
        previous = shard


def word_key(token: str) -> str:
    return "".join(token.split())[:_PREFIX].lower() or "_"


def _line(tokens: Sequence[str]) -> str:
    return " ".join(map(word_key, tokens))


def _align_shard(shard: list[tuple[str, str]], threads: int | None) -> Iterator[Links]:
    import eflomal

    with tempfile.TemporaryDirectory(prefix="eflomal-") as folder:
        forward, reverse = Path(folder, "forward"), Path(folder, "reverse")
        try:
            with _openmp_threads(allowed_cores(threads)):
                eflomal.Aligner(n_samplers=1).align(
                    (source for source, _ in shard),
                    (target for _, target in shard),
                    links_filename_fwd=str(forward),
                    links_filename_rev=str(reverse),
                )
        except subprocess.CalledProcessError as error:
            raise MarianwrapError(f"eflomal stopped with status {error.returncode}") from error
        with forward.open() as ones, reverse.open() as others:
            for one, other in zip(ones, others, strict=True):
                yield symmetrise(parse_links(one), parse_links(other))


@contextmanager
def _openmp_threads(threads: int) -> Iterator[None]:
    """eflomal's program takes its thread count only from the environment."""
    before = os.environ.get("OMP_NUM_THREADS")
    os.environ["OMP_NUM_THREADS"] = str(threads)
    try:
        yield
    finally:
        del os.environ["OMP_NUM_THREADS"]
        if before is not None:
            os.environ["OMP_NUM_THREADS"] = before


def symmetrise(forward: Links, reverse: Links) -> Links:
    """Links that both directions make, grown to adjacent ones that give a token its first link."""
    links = set(forward) & set(reverse)
    spare = (set(forward) | set(reverse)) - links
    sources, targets = {i for i, _ in links}, {j for _, j in links}
    frontier = sorted(links) if spare else []
    for i, j in frontier:
        for di, dj in _NEIGHBOURS:
            link = i + di, j + dj
            if link in spare and (link[0] not in sources or link[1] not in targets):
                links.add(link)
                sources.add(link[0])
                targets.add(link[1])
                frontier.append(link)
    return sorted(links)


def parse_links(text: str) -> Links:
    return [(int(i), int(j)) for i, _, j in (link.partition("-") for link in text.split())]


def format_links(links: Iterable[tuple[int, int]]) -> str:
    return " ".join(f"{i}-{j}" for i, j in links)
