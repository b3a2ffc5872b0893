"""What both searches share: the best matches so far, and the order in which to read rows."""

from typing import NamedTuple

import numpy as np

from marianwrap.memory.kernels.compiler import step
from marianwrap.memory.kernels.layout import Array

_SORTED = 200  # beyond this many features, sorting them costs more than it saves


class Best(NamedTuple):
    """A row for each query, best first. A free place has id 0 and the threshold as its score."""

    scores: Array  # float64
    ids: Array  # int64


@step
def offer(best: Best, query: int, score: float, source: int) -> float:
    """Keep a source if it is among the best, and return the score that the next must reach."""
    scores, ids = best
    last = place = scores.shape[1] - 1
    while place >= 0 and (
        score > scores[query, place]
        or (score == scores[query, place] and source > ids[query, place])
    ):
        if place < last:
            scores[query, place + 1] = scores[query, place]
            ids[query, place + 1] = ids[query, place]
        scores[query, place] = score
        ids[query, place] = source
        place -= 1
    return float(scores[query, last])


@step
def sort_start(values: Array, count: int) -> None:
    """Sort the first `count` values, unless they are very many."""
    for at in range(1, count if count <= _SORTED else 0):
        value = values[at]
        while at > 0 and values[at - 1] > value:
            values[at] = values[at - 1]
            at -= 1
        values[at] = value


@step
def outward(centre: int, turn: int) -> int:
    """The blocks on either side of `centre` by turns, so that good matches raise the bar early."""
    return centre + (-(turn + 1) // 2 if turn & 1 else turn // 2)


@step
def without_lowest(word: np.uint64) -> np.uint64:
    return word & (word - np.uint64(1))
