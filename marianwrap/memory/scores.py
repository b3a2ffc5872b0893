"""The names of the similarity scores, and their thresholds."""

import math
from typing import NamedTuple

from marianwrap.errors import InputError

DEFAULT_THRESHOLDS = {"edit": 0.89, "idf": 15.0, "words": 0.75}
SCORES = tuple(DEFAULT_THRESHOLDS)
# `words` overlooks case and punctuation, so it keeps 1 for a source that equals the query.
BEST_INEXACT_WORDS = 0.99


Hit = tuple[float, int]  # a score and the id of a source


class Match(NamedTuple):
    score: float
    source: str
    target: str


def checked_threshold(score: str, threshold: float | None) -> float:
    """`threshold` if it suits `score`, or the score's default for None."""
    if score not in SCORES:
        raise InputError(f"{score!r} is not a score; choose one of {', '.join(SCORES)}")
    if threshold is None:
        return DEFAULT_THRESHOLDS[score]
    if not math.isfinite(threshold):
        raise InputError(f"the threshold must be a number, not {threshold}")
    if score != "idf" and not 0 <= threshold <= 1:
        raise InputError(
            f"the threshold {threshold:g} is outside the range of the {score} score, 0 to 1; "
            "write 89% as 0.89"
        )
    return float(threshold)
