"""The position signals that a transformer adds to its embeddings."""

import numpy as np

from marianwrap.models.weights import Matrix


def marian_positions(count: int, width: int) -> Matrix:
    return _sinusoids(count, width, width // 2 - 1)


def transformers_positions(count: int, width: int) -> Matrix:
    """transformers, and CTranslate2's converter, space the frequencies a little more closely."""
    return _sinusoids(count, width, width // 2)


def _sinusoids(count: int, width: int, steps: int) -> Matrix:
    angles = np.outer(np.arange(count), 10_000.0 ** (-np.arange(width // 2) / steps))
    return np.hstack([np.sin(angles), np.cos(angles)]).astype(np.float32)
