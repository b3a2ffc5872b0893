"""Exact-match accuracy and window overlap, as the WMT21 terminology task scored them.

Its scorer's oddities are kept, so that figures compare with published ones (docs/evaluation.md).
All text here is tokenised.
"""

import string
from collections import Counter
from collections.abc import Sequence

from marianwrap.formats.wmt import TaggedSegment, TaggedTerm
from marianwrap.text.morphology import lemma


def lemmatised(tokens: Sequence[str], language: str) -> list[str]:
    return [lemma(token, language) for token in tokens]


def positions(term: TaggedTerm, reference: list[str]) -> list[int]:
    """From the first occurrence of the term's first token to that of its last, but for one."""
    tokens = term.text.split()
    if tokens[0] not in reference or tokens[-1] not in reference:
        return []
    start, end = reference.index(tokens[0]), reference.index(tokens[-1])
    return [*range(start, end - 1), end]


def exact_matches(hypothesis: str, reference: TaggedSegment, language: str) -> tuple[int, int]:
    """How many terms the hypothesis has as they are, and how many more once it is lemmatised."""
    used: set[int] = set()
    surface = by_lemma = 0
    for term in reference.terms:
        alternatives = list(term.alternatives)
        if term.text not in "|".join(alternatives):
            alternatives.append(term.text)
        if _claim(alternatives, hypothesis, used):
            surface += 1
        elif _claim(alternatives, " ".join(lemmatised(hypothesis.split(), language)), used):
            by_lemma += 1
    return surface, by_lemma


def _claim(alternatives: list[str], text: str, used: set[int]) -> bool:
    """Use up the first free occurrence of each alternative."""
    before = len(used)
    for alternative in alternatives:
        at = f" {text} ".find(f" {alternative} ")
        while at in used:
            at = f" {text} ".find(f" {alternative} ", at + 1)
        if at >= 0:
            used.add(at)
    return len(used) > before


def window_overlap(hypothesis: str, reference: TaggedSegment, size: int, language: str) -> float:
    """The share of the words around each term that the hypothesis has around it too."""
    tokens = reference.text.split()
    scores = []
    for term_text, by_lemma in dict.fromkeys((t.text, t.by_lemma) for t in reference.terms):
        places = [
            positions(term, tokens)
            for term in reference.terms
            if (term.text, term.by_lemma) == (term_text, by_lemma)
        ]
        sides = [term_text.split(), hypothesis.split(), tokens]
        wanted, ours, theirs = (lemmatised(side, language) if by_lemma else side for side in sides)
        found = [at for at in range(len(ours)) if ours[at : at + len(wanted)] == wanted]
        pairs = [
            (_share(_window(theirs, min(place), max(place), size), seen), index, at)
            for index, place in enumerate(filter(None, places))
            for at in found
            for seen in [_window(ours, at, at + len(wanted) - 1, size)]
        ]
        while pairs:
            score, index, at = max(pairs, key=lambda pair: pair[0])
            scores.append(score)
            pairs = [pair for pair in pairs if pair[1] != index and pair[2] != at]
    return sum(scores) / len(scores) if scores else 0.0


def _window(tokens: list[str], first: int, last: int, size: int) -> Counter[str]:
    left, right = (
        [token for token in side if token not in string.punctuation]
        for side in (tokens[:first], tokens[last + 1 :])
    )
    return Counter(left[-size:] + right[:size])


def _share(wanted: Counter[str], seen: Counter[str]) -> float:
    return (wanted & seen).total() / wanted.total() if wanted else 0.0
