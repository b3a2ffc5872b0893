"""The filters of Bergmanis and Pinnis (2021). Each says why a pair is no term, or returns None."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from marianwrap.formats.units import Entry
from marianwrap.terms.glossary import Glossary, by_length
from marianwrap.text.languages import Pair
from marianwrap.text.morphology import lemma
from marianwrap.text.words import MARKS, fold, words

# Besides letters and digits: spaces, marks, apostrophes, hyphens, and what joins or parts words
# in Catalan, Persian and Japanese.
_FOREIGN = re.compile(rf"[^\w\s{MARKS}'’‘ʼ\u00ad\u2010\u2011·・\u200c\u200d-]|_")


def characters(source: str, target: str, _pair: Pair) -> str | None:
    """Sentences, formulas, and terms with a note or an acronym attached."""
    for side, text in (("source", source), ("target", target)):
        if found := _FOREIGN.search(text):
            return f"the {side} has the character {found[0]!r}"
    return None


def contained(source: str, target: str, pair: Pair) -> str | None:
    """A name of which one side lacks a part. Whole words count: "vaccin" is not in "vaccine"."""
    ours, theirs = (
        "".join(f" {fold(word.text)} " for word in words(text, language))
        for text, language in zip((source, target), pair, strict=True)
    )
    if not ours or not theirs or ours == theirs:
        return None
    if theirs in ours:
        return "the source contains the target"
    return "the target contains the source" if ours in theirs else None


FILTERS: dict[str, Callable[[str, str, Pair], str | None]] = {
    "characters": characters,
    "contained": contained,
}


def idf(entries: Iterable[Entry], segments: Sequence[str], pair: Pair) -> dict[str, float]:
    """ln(segments / segments with the term in any form), for each source term that occurs."""
    result = {}
    for group in by_length(entries, pair.source):
        glossary = Glossary(group, pair)
        # An occurrence goes to one entry, but "spread" and "Spreads" are equally common.
        family = {entry.source: _lemmas(entry.source, pair.source) for entry in group}
        counts: Counter[str] = Counter()
        for segment in segments:
            counts.update({family[match.entry.source] for match in glossary.find(segment)})
        for source, lemmas in family.items():
            if counts[lemmas]:
                result[source] = math.log(len(segments) / counts[lemmas])
    return result


def _lemmas(term: str, language: str) -> str:
    return " ".join(lemma(word.text, language) for word in words(term, language)) or term
