"""Training examples with target lemma annotations, and with made-up inline codes."""

import random
import string
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, islice
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from marianwrap.terms.content_words import is_content_word
from marianwrap.text.languages import Pair
from marianwrap.text.masking import MASK, mask_char
from marianwrap.text.morphology import lemma
from marianwrap.text.subwords import MASKS
from marianwrap.training.pairs import AlignedPair
from marianwrap.translation.annotation import Hint, MatchWord

_SAMPLE = 200_000  # pairs that invented terms are taken from
_LONGEST_TARGET = 5


class Example(NamedTuple):
    pair: AlignedPair
    hints: tuple[Hint, ...] = ()
    match: tuple[MatchWord, ...] = ()


@dataclass(frozen=True)
class Rates:
    lowest_threshold: float  # each sentence draws its threshold from [this, 1)
    phrases: float  # share of annotations that try to take in the next word or two
    invented: float  # share of annotations whose target word is swapped for another


class _Span(NamedTuple):
    """Source tokens, and the target tokens that translate those and nothing else."""

    first: int
    last: int
    target_first: int
    target_last: int


class Augmenter:
    def __init__(self, corpus: Iterable[AlignedPair], pair: Pair, rates: Rates, seed: int) -> None:
        targets = dict.fromkeys(t.strip() for one in islice(corpus, _SAMPLE) for t in one.target)
        self._source_language = pair.source
        self._language, self._rates, self._random = pair.target, rates, random.Random(seed)
        self._alike: defaultdict[tuple[object, ...], list[str]] = defaultdict(list)
        for word in targets:
            if _is_term_word(word, self._language):
                self._alike[self._paradigm(word)].append(word)
        # In another script than the source's, a copied name would be no example of anything.
        words = [word for alike in self._alike.values() for word in alike]
        self._names = [word for word in words if max(word) < "\u0250"] or ["Marian"]

    def annotated(self, pair: AlignedPair) -> Example | None:
        """A copy with some terms annotated, or None if nothing in the pair can be a term."""
        draw = self._random.random
        spans = []
        for first, token in enumerate(pair.source):
            if _is_term_word(token, self._source_language):
                more = self._random.choice((1, 1, 2)) if draw() < self._rates.phrases else 0
                tried = (
                    self._term(pair, first, last) for last in range(first + more, first - 1, -1)
                )
                if span := next(filter(None, tried), None):
                    spans.append(span)
        if not spans:
            return None
        threshold = self._random.uniform(self._rates.lowest_threshold, 1)
        # With no term drawn, the copy would only repeat the plain pair.
        chosen = [span for span in spans if draw() > threshold] or [self._random.choice(spans)]
        ends = [0, *accumulate(map(len, pair.source))]
        target = pair.target.copy()
        hints: list[Hint] = []
        for span in chosen:
            start = ends[span.first + 1] - len(pair.source[span.first].lstrip())
            if hints and start < hints[-1].end:
                continue
            if draw() < self._rates.invented:
                target[span.target_first] = self._another(target[span.target_first])
            term = self._dictionary_form(target[span.target_first : span.target_last + 1])
            hints.append(Hint(start, ends[span.last + 1], term))
        return Example(pair._replace(target=target), tuple(hints))

    def _term(self, pair: AlignedPair, first: int, last: int) -> _Span | None:
        if last >= len(pair.source) or not _is_term_word(pair.source[last], self._source_language):
            return None
        span = _span(pair, first, last)
        if span is None:
            return None
        inner = range(span.target_first, span.target_last + 1)
        content = [j for j in inner if _is_term_word(pair.target[j], self._language)]
        if not content or content[-1] - content[0] >= _LONGEST_TARGET:
            return None
        text = "".join(pair.source[first : last + 1] + pair.target[content[0] : content[-1] + 1])
        if not all(char.isalpha() or char in " -'’" for char in text):
            return None
        return _Span(first, last, content[0], content[-1])

    def _dictionary_form(self, tokens: list[str]) -> str:
        # Glossaries give a phrase with its words agreeing, which no word-by-word lemma does.
        whole = len(tokens) > 1 and self._random.random() < 0.5
        forms = []
        for token in tokens:
            word = token.strip()
            form = lemma(word, self._language) if _is_term_word(token, self._language) else word
            if whole and form.lower() != word.lower():
                form = form[0] + word[1:] if form[0].lower() == word[0].lower() else word
            forms.append(token.replace(word, form))
        return "".join(forms).strip()

    def _paradigm(self, word: str) -> tuple[object, ...]:
        """Equal for words that inflect alike, and mostly take the same articles."""
        form, base = word.lower(), lemma(word, self._language).lower()
        shared = Prefix.similarity(form, base)
        return base[max(0, shared - 1) :], form[shared:], word[0].isupper(), form[0] in "aeiouhéè"

    def _another(self, token: str) -> str:
        """A word that the source does not predict, so that only copying gets it right."""
        word = token.strip()
        return token.replace(word, self._random.choice(self._alike[self._paradigm(word)] or [word]))

    def with_names(self, pair: AlignedPair) -> AlignedPair:
        """Swap numbers, and a word, for ones that stand alike on both sides and must be copied."""
        source, target, choose = pair.source.copy(), pair.target.copy(), self._random.choice
        numbers = [(i, j) for i, j in pair.links if source[i].strip().isdigit()]
        swaps = [
            (i, j, str(self._random.randrange(2, 10 ** choose((1, 2, 2, 3, 4)))))
            for i, j in numbers
            if source[i].strip() == target[j].strip() != "1"
        ]
        if spans := [s for s in self._words(pair) if s.target_first == s.target_last]:
            acronym = "".join(self._random.choices(string.ascii_uppercase, k=choose((2, 3, 4))))
            number = str(self._random.randrange(10 ** choose((2, 3, 4))))
            name = choose((acronym, number, *[choose(self._names).capitalize()] * 2))
            span = choose(spans)
            swaps.append((span.first, span.target_first, name))
        for i, j, name in swaps:
            source[i] = source[i].replace(source[i].strip(), name)
            target[j] = target[j].replace(target[j].strip(), name)
        return AlignedPair(source, target, pair.links)

    def _words(self, pair: AlignedPair) -> list[_Span]:
        spans = (self._term(pair, first, first) for first in range(len(pair.source)))
        return [span for span in spans if span]

    def with_codes(self, pair: AlignedPair) -> AlignedPair:
        """Swap words for placeholders, or wrap them in tags, on both sides of a pair with none."""
        if MASK.search("".join(pair.source)):
            return pair
        spans = self._words(pair)
        count = min(len(spans), MASKS // 2, 1 + int(self._random.expovariate(0.6)))
        source, target = [[token] for token in pair.source], [[token] for token in pair.target]
        masks = map(mask_char, range(MASKS))
        for span in sorted(self._random.sample(spans, count)):
            opening = next(masks)
            if span.target_first == span.target_last and self._random.random() < 0.6:
                for cell in source[span.first], target[span.target_first]:
                    cell[0] = cell[0].replace(cell[0].strip(), opening)
                continue
            closing = next(masks)
            for cell in source[span.first], target[span.target_first]:
                cell[:] = [cell[0].replace(cell[0].strip(), opening), cell[0].strip()]
            source[span.last].append(closing)
            target[span.target_last].append(closing)
        return _flattened(source, target, pair)


def _is_term_word(token: str, language: str) -> bool:
    return is_content_word(token, language) and token.strip().isalpha()


def _span(pair: AlignedPair, first: int, last: int) -> _Span | None:
    targets = [j for i, j in pair.links if first <= i <= last]
    if not targets:
        return None
    low, high = min(targets), max(targets)
    if any(low <= j <= high and not first <= i <= last for i, j in pair.links):
        return None
    return _Span(first, last, low, high)


def _flattened(source: list[list[str]], target: list[list[str]], old: AlignedPair) -> AlignedPair:
    """Join cells of tokens, of which the second is the old token if a tag came before it."""

    def places(cells: list[list[str]]) -> list[int]:
        starts = accumulate(map(len, cells), initial=0)
        return [
            at + (len(c) > 1 and not MASK.match(c[1])) for at, c in zip(starts, cells, strict=False)
        ]

    sources, targets = places(source), places(target)
    flat = [[token for cell in cells for token in cell] for cells in (source, target)]
    return AlignedPair(flat[0], flat[1], [(sources[i], targets[j]) for i, j in old.links])
