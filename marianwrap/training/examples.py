"""The mix of examples that each kind of training gets."""

import random
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from marianwrap.text.masking import MASK
from marianwrap.training.augmentation import Augmenter, Example
from marianwrap.training.pairs import AlignedPair

Pairs = Callable[[], Iterable[AlignedPair]]  # reads the corpus anew on each call

_CODE_SHARE = 0.08  # pairs with codes that it takes to learn to carry them
_NAME_SHARE = 0.25  # pairs that get a copy with made-up names, since small models copy poorly
_ENOUGH_PAIRS = 100_000
_MOST_ROUNDS = 8


def examples(
    corpus: Pairs, augmenter: Augmenter, seed: int, *, annotate: bool, codes: bool
) -> Iterator[Example]:
    """Every plain pair, each followed by an annotated copy if `annotate`.

    A small corpus is read many times in training, so it is written several times with fresh
    annotations. With `codes`, a corpus that has few inline codes gets copies with made-up ones.
    """
    sample = [bool(MASK.search("".join(p.source))) for p in islice(corpus(), _ENOUGH_PAIRS)]
    lacking = _CODE_SHARE - sum(sample) / len(sample) if codes else 0
    rounds = min(_MOST_ROUNDS, _ENOUGH_PAIRS // len(sample)) if annotate else 1
    draw = random.Random(seed).random
    for _ in range(rounds):
        for pair in corpus():
            yield Example(pair)
            if draw() < _NAME_SHARE:
                yield Example(augmenter.with_names(pair))
            if draw() < lacking:
                pair = augmenter.with_codes(pair)
                yield Example(pair)
            if annotate and (copy := augmenter.annotated(pair)):
                yield copy
