"""Beam search and scoring by resident Marian processes."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from marianwrap.errors import MarianError
from marianwrap.marian.devices import Devices
from marianwrap.marian.pipe import Pipe
from marianwrap.marian.program import Marian, Tool

# Marian ends its output, with exit status 0, at the first line longer than its `max-length`.
MAX_TOKENS = 1000
_FEW = 6  # up to this many lines go one by one, which costs less than filling a batch
_REMEMBERED = 8192  # n-best lists: repairs ask for some again, and jobs repeat themselves
_IMPOSSIBLE = -1e6  # a forced search fills its beam with paths that score below this


class Request(NamedTuple):
    source: str  # tokens as the vocabulary spells them
    prefix: tuple[str, ...] = ()  # target pieces that the output must start with

    @property
    def size(self) -> int:
        return self.source.count(" ") + len(self.prefix)


class Hypothesis(NamedTuple):
    pieces: tuple[str, ...]
    score: float  # log probability for each piece
    links: str  # `source-target` token numbers, parsed only when needed

    def alignment(self) -> list[tuple[int, int]]:
        pairs = (link.split("-") for link in self.links.split())
        return [(int(source), int(target)) for source, target in pairs]


class MarianDecoder:
    """Safe to share between threads."""

    def __init__(
        self,
        marian: Marian,
        devices: Devices,
        config: Path,
        weights: Path,
        vocabularies: Sequence[Path],
        beam: int,
    ) -> None:
        self._marian, self._devices = marian, devices
        self.can_force = vocabularies[0].suffix != ".fsv"
        self._batch = 64 if devices.gpus else 16
        if beam == 1 and not self.can_force:
            self._batch = 1  # batched greedy search with factors is a segmentation fault
        common = {
            "max-length": MAX_TOKENS + 1,
            "maxi-batch": 1,
            "maxi-batch-sort": "none",
            "data-threads": 1,
            "workspace": 2048 if devices.gpus else 128,
        }
        two_fields = {"tsv": True, "tsv-fields": 2}
        self._options: dict[Tool, dict[str, Any]] = {
            "decode": common
            | {"config": config, "beam-size": beam, "n-best": True, "alignment": "hard"}
            | {"quiet-translation": True}
            | (two_fields | {"force-decode": True} if self.can_force else {}),
            "score": common
            | two_fields
            | {"model": weights, "vocabs": list(vocabularies), "train-sets": "stdin"}
            | {"word-scores": True},
        }
        self._pipes: dict[tuple[Tool, int], Pipe] = {}
        self._recent: dict[Request, list[Hypothesis]] = {}
        self._lock = threading.Lock()

    def decode(self, requests: Sequence[Request]) -> list[list[Hypothesis]]:
        """The n-best list of each request, best first. It is empty if the prefix was not kept."""
        with self._lock:
            if len(self._recent) > _REMEMBERED:
                self._recent.clear()
            if new := [one for one in dict.fromkeys(requests) if one not in self._recent]:
                self._recent.update(zip(new, self._decode(new), strict=True))
            return [self._recent[request] for request in requests]

    def probe(self) -> None:
        """Raise MarianError if Marian cannot decode at all."""
        with self._lock:
            self._decode([Request("")])

    def _decode(self, requests: Sequence[Request]) -> list[list[Hypothesis]]:
        order = sorted(range(len(requests)), key=lambda i: -requests[i].size)
        lines = [self._line(*requests[i]) for i in order]
        pipe, batch = self._pipe("decode", len(lines))
        first = pipe.lines_sent
        end = first + len(lines)
        # Marian answers only full batches. The first filler also marks the last list's end.
        lines += [self._line("", ())] * (batch - len(lines) % batch)
        answers = pipe.exchange(lines, lambda read: _number(read[-1]) >= end)
        lists: list[list[Hypothesis]] = [[] for _ in requests]
        answered = set()
        for answer in answers:
            if first <= (number := _number(answer)) < end:
                answered.add(number)
                text, links, _, score = answer.split(" ||| ", 1)[1].rsplit(" ||| ", 3)
                pieces = tuple(text.split(" ")) if text else ()
                index = order[number - first]
                prefix = requests[index].prefix
                if float(score) > _IMPOSSIBLE and pieces[: len(prefix)] == prefix:
                    lists[index].append(Hypothesis(pieces, float(score), links))
        if len(answered) != len(requests):
            raise MarianError(f"Marian answered {len(answered)} of {len(requests)} lines")
        return lists

    def score(self, requests: Sequence[Request]) -> list[list[float]]:
        """For each prefix as a whole translation, the log probability of each piece and the end."""
        if not requests:
            return []
        order = sorted(range(len(requests)), key=lambda i: -requests[i].size)
        lines = [self._line(*requests[i]) for i in order]
        with self._lock:
            pipe, batch = self._pipe("score", len(lines))
            lines += ["\t"] * (-len(lines) % batch)
            answers = pipe.exchange(lines, lambda read: len(read) == len(lines))
        scores: list[list[float]] = [[] for _ in requests]
        for index, answer in zip(order, answers, strict=False):
            scores[index] = [float(score) for score in answer.split("=")[1].split()]
        return scores

    def _line(self, source: str, prefix: tuple[str, ...]) -> str:
        if max(source.count(" ") + 1, len(prefix)) > MAX_TOKENS:
            raise MarianError(f"a line of more than {MAX_TOKENS} tokens cannot go to Marian")
        return f"{source}\t{' '.join(prefix)}" if self.can_force else source

    def _pipe(self, tool: Tool, lines: int) -> tuple[Pipe, int]:
        alone = tool == "decode" and lines <= _FEW and not self._devices.gpus
        batch = 1 if alone else self._batch
        if (tool, batch) not in self._pipes:
            options = self._options[tool] | self._devices.options() | {"mini-batch": batch}
            self._pipes[tool, batch] = Pipe(self._marian, tool, options)
        return self._pipes[tool, batch], batch

    def close(self) -> None:
        with self._lock:
            for pipe in self._pipes.values():
                pipe.close()


def _number(answer: str) -> int:
    number = answer.partition(" ")[0]
    if not number.isdigit() or answer.count(" ||| ") < 4:
        raise MarianError(f"Marian's decoder wrote a line that is no translation: {answer[:80]!r}")
    return int(number)
