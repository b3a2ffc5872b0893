"""Bounds the time and memory that statistics over a corpus take."""

import random
from collections.abc import Iterable

from marianwrap.formats.units import Unit

MOST_SEGMENTS = 200_000


def sample(units: Iterable[Unit], size: int = MOST_SEGMENTS) -> list[Unit]:
    """All the units, or a uniform sample of `size`, in a seeded random order."""
    chance = random.Random(0)
    kept: list[Unit] = []
    for seen, unit in enumerate(units):
        if seen < size:
            kept.append(unit)
        elif (at := chance.randrange(seen + 1)) < size:
            kept[at] = unit
    chance.shuffle(kept)
    return kept
