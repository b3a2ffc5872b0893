"""A translation memory: units that can be added, removed and searched."""

import hashlib
import logging
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, Self, TypeVar

from marianwrap.cores import allowed_cores
from marianwrap.errors import InputError
from marianwrap.formats.units import Unit
from marianwrap.memory import store
from marianwrap.memory.database import Database, is_database
from marianwrap.memory.index import Index
from marianwrap.memory.scores import Match, checked_threshold
from marianwrap.text.languages import Pair, parse_pair
from marianwrap.text.segment import Segment

__all__ = ["Added", "Match", "Memory", "Stats", "as_segments", "in_batches"]

log = logging.getLogger(__name__)

Result = TypeVar("Result")
File = str | Path | tuple[str | Path, str | Path]  # a tuple is two line-aligned files

_BATCH = 1000
_EXPORT_BATCH = 10_000


@dataclass
class Added:
    read: int = 0
    new: int = 0
    skipped: Counter[str] = field(default_factory=Counter)  # by cause


class Stats(NamedTuple):
    units: int
    occurrences: int  # units, with the repeats inside each file
    sources: int
    targets: int
    origins: dict[str, int]


class Memory:
    """A stored memory, created if `pair` is given and `path` is new; in RAM if `path` is None.

    Threads may share one, and each search sees what any process has added before it.
    `subwords` is a SentencePiece model for the `idf` score, which otherwise trains its own.
    """

    def __init__(
        self,
        path: str | Path | None,
        pair: str | Pair | None = None,
        *,
        subwords: str | Path | None = None,
    ) -> None:
        self.path = None if path is None else Path(path)
        self._database = Database(self.path, parse_pair(pair) if pair else None)
        self.pair = self._database.pair
        self._index = Index(self._database, Path(subwords) if subwords else None)

    @classmethod
    def open(
        cls, path: File, pair: str | Pair | None = None, *, subwords: str | Path | None = None
    ) -> Self:
        """Open a stored memory, or read any bilingual file into RAM."""
        paths = _paths(path)
        for file in paths:
            if not file.exists():
                raise InputError(f"{file}: no such memory or file")
        if len(paths) == 1 and is_database(paths[0]):
            return cls(paths[0], pair, subwords=subwords)
        if pair is None:
            raise InputError(f"{paths[0]}: is not a stored memory, so give its language pair")
        memory = cls(None, pair, subwords=subwords)
        memory.add(path)
        return memory

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def __len__(self) -> int:
        with self._database.reading() as connection:
            return int(connection.execute("SELECT count(*) FROM units").fetchone()[0])

    def __bool__(self) -> bool:
        return True

    def add(
        self, *inputs: File | Iterable[Unit], origin: str = "api", threads: int | None = None
    ) -> Added:
        """Add files, and iterables of units under the name `origin`: everything or nothing."""
        added = Added()
        readings = [self._reading(item, origin, added.skipped) for item in inputs]
        with self._database.writing() as connection:
            date = None
            for name, digest, units in readings:
                if digest and (known := store.origin_with_digest(connection, digest)):
                    if known != name:
                        log.warning("%s: not added, since it is a copy of %s", name, known)
                    continue
                date = date or store.next_date(connection)
                read, new = store.insert(connection, units, name, digest, date, added.skipped)
                added.read += read
                added.new += new
            if date:
                store.mark_changed(connection)
                self._index.extend(connection, threads)
        return added

    def _reading(
        self, item: File | Iterable[Unit], origin: str, skipped: Counter[str]
    ) -> tuple[str, bytes | None, Iterable[Unit]]:
        """The origin of an input, the digest of its bytes, and its units."""
        if isinstance(item, Unit):
            return origin, None, [item]
        if not isinstance(item, str | Path) and not (
            isinstance(item, tuple) and len(item) == 2 and isinstance(item[0], str | Path)
        ):
            return origin, None, item  # type: ignore[return-value]
        from marianwrap.formats.bilingual import read_units

        paths = _paths(item)  # type: ignore[arg-type]
        digest = None
        if all(path.is_file() for path in paths):
            digest = b"".join(map(_file_digest, paths))
        files = paths[0] if len(paths) == 1 else (paths[0], paths[1])
        return str(paths[0].resolve()), digest, read_units(files, self.pair, skipped)

    def search(
        self,
        queries: Iterable[str | Segment],
        score: str = "edit",
        threshold: float | None = None,
        top: int = 1,
        threads: int | None = None,
    ) -> list[list[Match]]:
        """For each query, the `top` best sources that reach `threshold`, with their targets.

        An exact match comes first, whatever its score. Of equal scores, the newer source does.
        """
        return list(self.stream(queries, score, threshold, top, threads))

    def stream(
        self,
        queries: Iterable[str | Segment],
        score: str = "edit",
        threshold: float | None = None,
        top: int = 1,
        threads: int | None = None,
    ) -> Iterator[list[Match]]:
        """As `search`, lazily."""
        if top < 1:
            raise InputError(f"the number of matches must be at least 1, not {top}")
        threshold = checked_threshold(score, threshold)
        search = partial(self._search, score=score, threshold=threshold, top=top)
        return in_batches(search, queries, threads)

    def exact(self, segments: Sequence[Segment]) -> list[str | None]:
        """The stored target of each segment, if it has one."""
        with self._database.reading() as connection:
            ids = store.source_ids(connection, (segment.text for segment in segments))
            found = store.sources(connection, ids.values())
        return [
            found[ids[text]].target(context) if text in ids else None for text, context in segments
        ]

    def same_shape(self, segments: Sequence[Segment]) -> list[list[store.Source]]:
        """For each segment, the newest sources that may differ only in codes and numbers."""
        ids = self._index.same_shape([segment.text for segment in segments])
        with self._database.reading() as connection:
            found = store.sources(connection, set(chain.from_iterable(ids)))
        return [[found[number] for number in numbers if number in found] for numbers in ids]

    def _search(
        self, segments: Sequence[Segment], score: str, threshold: float, top: int
    ) -> list[list[Match]]:
        texts = dict.fromkeys(segment.text for segment in segments)
        while True:
            with self._database.reading() as connection:
                revision = store.revision(connection)
                ids = store.source_ids(connection, texts)
            exact = [text for text in texts if text in ids]
            fuzzy = [text for text in texts if top > 1 or text not in ids]
            nearest = self._index.nearest(fuzzy, score, threshold, top) if fuzzy else []
            hits = dict(zip(fuzzy, nearest, strict=True))
            for text, value in zip(exact, self._index.exact_scores(exact, score), strict=True):
                others = [hit for hit in hits.get(text, ()) if hit[1] != ids[text]]
                hits[text] = [(value, ids[text]), *others[: top - 1]]
            wanted = {number for found in hits.values() for _, number in found}
            with self._database.reading() as connection:
                sources = store.sources(connection, wanted)
                if len(sources) == len(wanted):
                    break
                if store.revision(connection) == revision:  # else a removal overtook us
                    raise self._database.damaged("a source has lost its units")
        return [
            [
                Match(value, sources[number].text, sources[number].target(context))
                for value, number in hits[text]
            ]
            for text, context in segments
        ]


def as_segments(segments: Iterable[str | Segment]) -> Iterator[Segment]:
    if isinstance(segments, str | Segment):
        raise InputError("expected several segments; put a single one in a list")
    return (Segment(item) if isinstance(item, str) else item for item in segments)


def in_batches(
    work: Callable[[list[Segment]], list[Result]],
    segments: Iterable[str | Segment],
    threads: int | None,
) -> Iterator[Result]:
    """One result for each segment, in order, with a batch on each core."""
    remaining = as_segments(segments)
    batches = iter(lambda: list(islice(remaining, _BATCH)), [])
    first = next(batches, [])
    cores = allowed_cores(threads)
    if cores == 1 or len(first) < _BATCH:
        for batch in chain([first], batches):
            yield from work(batch)
        return
    with ThreadPoolExecutor(cores) as pool:
        running: deque[Future[list[Result]]] = deque()
        for batch in chain([first], batches):
            running.append(pool.submit(work, batch))
            if len(running) > cores:
                yield from running.popleft().result()
        for future in running:
            yield from future.result()


def _paths(file: File) -> list[Path]:
    return [Path(path) for path in (file if isinstance(file, tuple) else [file])]


def _file_digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
