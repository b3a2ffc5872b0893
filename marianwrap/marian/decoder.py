"""Beam search and scoring by resident Marian processes."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from marianwrap.errors import MarianError
from marianwrap.marian.devices import Devices
from marianwrap.marian.pipe import Pipe
from marianwrap.marian.program import Marian, Tool

# Marian ends its output, with exit status 0, at the first line longer than its `max-length`.
MAX_TOKENS = 1000
_FEW = 6  # up to this many lines go one by one, which costs less than filling a batch
_SHORT = 4  # source tokens, the end included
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
        self._pipes: dict[tuple[Tool, int, int, bool], Pipe] = {}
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
        lists = self._search(requests)
        # Marian stops at three times the source's length, which can cut one word's translation off.
        cut = [
            at
            for at, ((source, prefix), found) in enumerate(zip(requests, lists, strict=True))
            if source and (size := source.count(" ") + 2) <= _SHORT
            if len(found[0].pieces if found else prefix) >= 3 * size - 1
        ]
        if cut:
            for at, found in zip(
                cut, self._search([requests[at] for at in cut], roomy=True), strict=True
            ):
                lists[at] = found
        return lists

    def _search(self, requests: Sequence[Request], roomy: bool = False) -> list[list[Hypothesis]]:
        lists = []
        for request, answers in zip(requests, self._ask("decode", requests, roomy), strict=True):
            hypotheses = []
            for answer in answers:
                text, links, _, score = answer.split(" ||| ", 1)[1].rsplit(" ||| ", 3)
                pieces = tuple(text.split(" ")) if text else ()
                if float(score) > _IMPOSSIBLE and pieces[: len(request.prefix)] == request.prefix:
                    hypotheses.append(Hypothesis(pieces, float(score), links))
            lists.append(hypotheses)
        return lists

    def score(self, requests: Sequence[Request]) -> list[list[float]]:
        """For each prefix as a whole translation, the log probability of each piece and the end."""
        with self._lock:
            answers = self._ask("score", requests) if requests else []
        return [[float(score) for score in answer.split("=")[1].split()] for (answer,) in answers]

    def _ask(self, tool: Tool, requests: Sequence[Request], roomy: bool = False) -> list[list[str]]:
        """Marian's lines for each request. Batches of like length go to the processes in turn."""
        lines = [self._line(*request) for request in requests]
        alone = roomy or (tool == "decode" and len(lines) <= _FEW and not self._devices.gpus)
        batch = 1 if alone else self._batch
        order = sorted(range(len(lines)), key=lambda i: -requests[i].size)
        count = 1 if alone else min(len(self._devices.each()), -(-len(lines) // batch))
        shares = [[i for n, i in enumerate(order) if n // batch % count == k] for k in range(count)]
        exchange = _n_best_lists if tool == "decode" else _score_lines

        def work(worker: int) -> list[list[str]]:
            own = [lines[i] for i in shares[worker]]
            return exchange(pipes[worker], own, self._line("", ()), batch)

        pipes = [self._pipe(tool, batch, worker, roomy) for worker in range(count)]
        with ThreadPoolExecutor(count) as pool:
            try:
                done = [work(0)] if count == 1 else list(pool.map(work, range(count)))
            except BaseException:
                for pipe in pipes:
                    pipe.interrupt()
                pool.shutdown()
                for pipe in pipes:
                    pipe.close()
                raise
        answers = dict(zip(chain(*shares), chain(*done), strict=True))
        return [answers[i] for i in range(len(lines))]

    def _line(self, source: str, prefix: tuple[str, ...]) -> str:
        if max(source.count(" ") + 1, len(prefix)) > MAX_TOKENS:
            raise MarianError(f"a line of more than {MAX_TOKENS} tokens cannot go to Marian")
        return f"{source}\t{' '.join(prefix)}" if self.can_force else source

    def _pipe(self, tool: Tool, batch: int, worker: int, roomy: bool) -> Pipe:
        # One process for each core or GPU. With several in one process, two of Marian's threads
        # can pick the same graph when batches come slowly, and corrupt it.
        key = tool, batch, worker, roomy
        if key not in self._pipes:
            device = self._devices.each()[worker].options()
            options = self._options[tool] | device | {"mini-batch": batch}
            options |= {"max-length-factor": 12} if roomy else {}
            self._pipes[key] = Pipe(self._marian, tool, options)
        return self._pipes[key]

    def close(self) -> None:
        with self._lock:
            for pipe in self._pipes.values():
                pipe.close()


def _n_best_lists(pipe: Pipe, lines: list[str], filler: str, batch: int) -> list[list[str]]:
    first = pipe.lines_sent
    end = first + len(lines)
    # Marian answers only full batches. The first filler also marks the last list's end.
    filled = lines + [filler] * (batch - len(lines) % batch)
    lists: list[list[str]] = [[] for _ in lines]
    for answer in pipe.exchange(filled, lambda read: _number(read[-1]) >= end):
        if first <= (number := _number(answer)) < end:
            lists[number - first].append(answer)
    if not all(lists):
        raise MarianError(f"Marian answered {sum(map(bool, lists))} of {len(lines)} lines")
    return lists


def _score_lines(pipe: Pipe, lines: list[str], filler: str, batch: int) -> list[list[str]]:
    filled = lines + [filler] * (-len(lines) % batch)
    answers = pipe.exchange(filled, lambda read: len(read) == len(filled))
    return [[answer] for answer in answers[: len(lines)]]


def _number(answer: str) -> int:
    number = answer.partition(" ")[0]
    if not number.isdigit() or answer.count(" ||| ") < 4:
        raise MarianError(f"Marian's decoder wrote a line that is no translation: {answer[:80]!r}")
    return int(number)
