"""Turns texts into the symbols that the scores compare: characters, words and subwords."""

import unicodedata
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from marianwrap.memory.kernels import layout
from marianwrap.memory.kernels.layout import Array, Sequences

CHARACTERS = 0x110000
_KATAKANA = ((0x30A1, 0x30FA), (0x30FC, 0x30FF), (0xFF66, 0xFF9F))
# Thai and Lao, Myanmar, Khmer, hiragana, and the Han characters.
_UNSPACED = (
    *((0xE00, 0xEFF), (0x1000, 0x109F), (0x1780, 0x17FF), (0x3005, 0x3007), (0x3041, 0x309F)),
    *((0x3400, 0x9FFF), (0xF900, 0xFAFF), (0x20000, 0x3FFFF)),
)
_table = np.zeros(CHARACTERS, np.uint32)  # filled as characters are met


def _starts(lengths: Iterable[int]) -> Array:
    return np.fromiter(chain([0], lengths), np.int64).cumsum()


def characters(texts: Sequence[str]) -> Sequences:
    data = bytearray("".join(texts), "utf-32-le", "surrogatepass")
    return Sequences(np.frombuffer(data, "<u4"), _starts(map(len, texts)))


def words(texts: Sequence[str]) -> Sequences:
    """A 64-bit hash of each word, without its case.

    A word is a run of letters and digits. In scripts without spaces it is one character, or a
    run of katakana, so that no score depends on which segmenter is installed.
    """
    text = characters(texts)
    hashes, starts = np.empty(len(text.symbols), np.int64), np.zeros_like(text.starts)
    while layout.hash_words(text, _table, hashes, starts):
        met = np.zeros(CHARACTERS, np.bool_)
        met[text.symbols] = True
        for code in np.flatnonzero(met).tolist():
            _table[code] = _table[code] or _kind(code) << 24 | ord(chr(code).upper()[0].lower()[0])
    return Sequences(hashes[: starts[-1]], starts)


def _kind(code: int) -> int:
    category = unicodedata.category(chr(code))[0]
    if category not in "LN":
        return layout.MARK if category == "M" else layout.GAP
    if any(first <= code <= last for first, last in _KATAKANA):
        return layout.KATAKANA
    if any(first <= code <= last for first, last in _UNSPACED):
        return layout.ALONE
    return layout.LETTER


def subwords(sets: Sequence[set[int]]) -> Sequences:
    return Sequences(np.fromiter(chain.from_iterable(sets), np.uint32), _starts(map(len, sets)))
