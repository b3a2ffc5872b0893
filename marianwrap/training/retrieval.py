"""Examples that carry a fuzzy match from the corpus itself (Bulté and Tezcan 2019)."""

import random
from collections.abc import Iterator

from marianwrap.alignment.lexicon import Lexicon
from marianwrap.formats.units import Unit
from marianwrap.memory.memory import Memory
from marianwrap.text.languages import Pair
from marianwrap.text.masking import mask
from marianwrap.training.augmentation import Augmenter, Example
from marianwrap.training.examples import Pairs
from marianwrap.translation.differences import compare

_LEAST_SCORE = 0.5
_WITH_TERMS = 0.3


def matched_examples(
    corpus: Pairs, pair: Pair, lexicon: Lexicon, augmenter: Augmenter, seed: int, threads: int
) -> Iterator[Example]:
    """A copy of each pair that has a match, which is never the pair's own source."""
    draw = random.Random(seed).random
    with Memory(None, pair) as memory:
        memory.add((Unit("".join(p.source), "".join(p.target)) for p in corpus()), threads=threads)
        sources = ("".join(aligned.source) for aligned in corpus())
        found = memory.stream(sources, "words", _LEAST_SCORE, top=2, threads=threads)
        for aligned, matches in zip(corpus(), found, strict=True):
            source = "".join(aligned.source)
            others = [match for match in matches if match.source != source]
            if others and (difference := compare(mask(source), others[0], lexicon, pair)):
                example = (draw() < _WITH_TERMS and augmenter.annotated(aligned)) or Example(
                    aligned
                )
                yield example._replace(match=difference.match_words())
