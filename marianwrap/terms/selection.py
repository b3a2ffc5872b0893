"""Scores a term's equivalents by how well their words align with it in a corpus."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean

from marianwrap.alignment.aligner import align
from marianwrap.formats.units import Entry, Unit
from marianwrap.text.languages import Pair
from marianwrap.text.masking import mask
from marianwrap.text.words import fold, words

_UNSEEN = 1e-3  # the probability of a word that was never linked to the other side
_UNSEEN_LINKS = 1  # added to each word's count, so that one link is not certainty


class AlignmentScorer:
    """Word translation probabilities, both ways, from eflomal's links in a corpus."""

    def __init__(
        self, entries: Iterable[Entry], corpus: Sequence[Unit], pair: Pair, threads: int | None
    ) -> None:
        self._pair = pair
        wanted = {word for entry in entries for word in _words(entry.source, pair.source)}
        texts = [(_words(unit[0], pair.source), _words(unit[1], pair.target)) for unit in corpus]
        texts = [(source, target) for source, target in texts if source and target]
        self._links: Counter[tuple[str, str]] = Counter()
        self._sources: Counter[str] = Counter()
        self._targets: Counter[str] = Counter()
        for (source, target), links in zip(texts, align(texts, threads), strict=True):
            self._sources.update(source)
            self._targets.update(target)
            self._links.update((source[i], target[j]) for i, j in links if source[i] in wanted)

    def score(self, source: str, target: str) -> float:
        """The mean log probability of each word given its best partner, summed over both ways."""
        ours, theirs = _words(source, self._pair.source), _words(target, self._pair.target)
        if not ours or not theirs:
            return 2 * math.log(_UNSEEN)
        forward = [
            max(self._links[s, t] / (self._sources[s] + _UNSEEN_LINKS) for s in ours)
            for t in theirs
        ]
        backward = [
            max(self._links[s, t] / (self._targets[t] + _UNSEEN_LINKS) for t in theirs)
            for s in ours
        ]
        return sum(fmean(math.log(max(p, _UNSEEN)) for p in way) for way in (forward, backward))


def _words(text: str, language: str) -> list[str]:
    return [fold(word.text) for word in words(mask(text).text, language)]
