"""Word-aligned sentence pairs, and the files that hold them."""

from collections.abc import Iterable, Iterator
from itertools import tee
from pathlib import Path
from typing import NamedTuple

from marianwrap.alignment.aligner import Links, align, format_links, parse_links
from marianwrap.alignment.tokens import tokens
from marianwrap.outputs import write_lines
from marianwrap.text.languages import Pair

_BETWEEN = "▁"  # masking keeps this character, tabs and line breaks out of the text


class AlignedPair(NamedTuple):
    source: list[str]
    target: list[str]
    links: Links


def write_texts(path: Path, texts: Iterable[tuple[str, str]]) -> int:
    return write_lines(path, (f"{source}\t{target}" for source, target in texts))


def read_texts(path: Path) -> Iterator[tuple[str, str]]:
    return ((source, target) for source, target in _rows(path))


def align_texts(
    texts: Iterable[tuple[str, str]], pair: Pair, threads: int | None
) -> Iterator[AlignedPair]:
    cut, again = tee((tokens(s, pair.source), tokens(t, pair.target)) for s, t in texts)
    for links, (source, target) in zip(align(cut, threads), again, strict=True):
        yield AlignedPair(source, target, links)


def write_aligned(path: Path, pairs: Iterable[AlignedPair]) -> None:
    join = _BETWEEN.join
    write_lines(path, (f"{join(s)}\t{join(t)}\t{format_links(links)}" for s, t, links in pairs))


def read_aligned(path: Path) -> Iterator[AlignedPair]:
    for source, target, links in _rows(path):
        yield AlignedPair(source.split(_BETWEEN), target.split(_BETWEEN), parse_links(links))


def _rows(path: Path) -> Iterator[list[str]]:
    with path.open(encoding="utf-8", newline="\n") as file:
        for line in file:
            yield line.removesuffix("\n").split("\t")
