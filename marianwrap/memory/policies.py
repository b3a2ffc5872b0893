"""When a stored target may stand in for a translation."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Literal, NamedTuple

from marianwrap.errors import InputError
from marianwrap.memory.memory import Memory, as_segments, in_batches
from marianwrap.memory.scores import Match, checked_threshold
from marianwrap.memory.store import Source
from marianwrap.memory.substitution import carry_codes, code_warnings, numbers_in, substitute
from marianwrap.text.segment import Segment

POLICIES = ("safe", "threshold")
_SAFE_THRESHOLD = 0.5
_LINE_BREAK = re.compile(r" *[\r\n][ \r\n]*")


class Policy:
    """`safe` takes only what can be carried over exactly, and reports other matches.

    `threshold` copies the target of any match that reaches the threshold.
    """

    def __init__(
        self, name: str = "safe", score: str | None = None, threshold: float | None = None
    ) -> None:
        if name not in POLICIES:
            raise InputError(f"{name!r} is not a policy; choose {' or '.join(POLICIES)}")
        self.name = name
        self.score = score or ("words" if name == "safe" else "edit")
        if threshold is None and (name, self.score) == ("safe", "words"):
            threshold = _SAFE_THRESHOLD
        self.threshold = checked_threshold(self.score, threshold)

    def __repr__(self) -> str:
        return f"Policy({self.name!r}, {self.score!r}, {self.threshold!r})"


class Lookup(NamedTuple):
    """What the memories offer for a segment. Without a target, it goes to the model."""

    match: Match | None = None
    target: str | None = None
    origin: Literal["memory", "substituted"] | None = None
    warnings: tuple[str, ...] = ()


def look_up(
    memories: Sequence[Memory],
    segments: Iterable[str | Segment],
    policy: Policy,
    threads: int | None = None,
) -> list[Lookup]:
    """The best match wins: exact, substituted, then by score. Among equals, the first memory."""
    return list(look_up_lazily(memories, segments, policy, threads))


def look_up_lazily(
    memories: Sequence[Memory],
    segments: Iterable[str | Segment],
    policy: Policy,
    threads: int | None = None,
) -> Iterator[Lookup]:
    work = _safe if policy.name == "safe" else _threshold
    return in_batches(partial(work, memories, policy), segments, threads)


def merge(
    memories: Sequence[Memory],
    segments: Sequence[str | Segment],
    outputs: Sequence[str],
    policy: Policy,
    threads: int | None = None,
) -> list[str]:
    """Another system's `outputs`, with the memory's targets wherever `policy` takes them."""
    if len(segments) != len(outputs):
        raise InputError(f"there are {len(segments):,} segments but {len(outputs):,} outputs")
    lookups = look_up_lazily(memories, segments, policy, threads)
    return list(map(merged_line, lookups, outputs))


def merged_line(lookup: Lookup, output: str) -> str:
    """A stored target may have line breaks, and those would shift every later line."""
    return output if lookup.target is None else _LINE_BREAK.sub(" ", lookup.target)


def best_matches(
    memories: Sequence[Memory],
    segments: Iterable[str | Segment],
    score: str,
    threshold: float,
    threads: int | None = None,
) -> list[Match | None]:
    queries = list(as_segments(segments))
    best: list[Match | None] = [None] * len(queries)
    places: Sequence[int] = range(len(queries))
    for memory in memories:
        found = memory.stream([queries[i] for i in places], score, threshold, threads=threads)
        for i, matches in zip(places, found, strict=True):
            for match in matches:
                rival = best[i]
                if rival is None or match.score > rival.score or match.source == queries[i].text:
                    best[i] = match
        places = [i for i in places if not (kept := best[i]) or kept.source != queries[i].text]
    return best


def _threshold(memories: Sequence[Memory], policy: Policy, segments: list[Segment]) -> list[Lookup]:
    matches = best_matches(memories, segments, policy.score, policy.threshold, threads=1)
    return [
        _copied(segment.text, match) if match else Lookup()
        for segment, match in zip(segments, matches, strict=True)
    ]


def _copied(text: str, match: Match) -> Lookup:
    target = match.target
    if match.source != text:
        target = carry_codes(text, match.source, target) or target
    return Lookup(match, target, "memory", code_warnings(text, target))


def _safe(memories: Sequence[Memory], policy: Policy, segments: list[Segment]) -> list[Lookup]:
    lookups: dict[Segment, Lookup] = {}
    matches = best_matches(memories, segments, policy.score, policy.threshold, threads=1)
    for segment, match in zip(segments, matches, strict=True):
        exact = match and match.source == segment.text
        lookups[segment] = _copied(segment.text, match) if match and exact else Lookup(match)
    for memory in memories:
        waiting = [segment for segment, lookup in lookups.items() if lookup.target is None]
        for segment, sources in zip(waiting, memory.same_shape(waiting), strict=True):
            text, context = segment
            for source in sorted(sources, key=partial(_preference, segment), reverse=True):
                stored = source.target(context)
                if (target := substitute(text, source.text, stored, memory.pair)) is not None:
                    from marianwrap.memory.finders import words_score  # this imports numba

                    match = Match(words_score(text, source.text), source.text, stored)
                    lookups[segment] = Lookup(match, target, "substituted")
                    break
    return [lookups[segment] for segment in segments]


def _preference(segment: Segment, source: Source) -> tuple[bool, bool, float]:
    """Among sources of one shape: the same context, then the same numbers, then the newest."""
    return (
        any(unit.context == segment.context for unit in source.units),
        numbers_in(source.text) == numbers_in(segment.text),
        max(unit.date for unit in source.units),
    )
