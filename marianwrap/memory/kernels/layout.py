"""How sources are packed, and the loops that pack them.

A source is a sequence of symbols: characters, words or subwords. Sources are sorted by size and
cut into blocks. Each row of `bits` stands for some features (hashed, so several share a row), and
has one bit a source, set if the source has any of them.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from marianwrap.memory.kernels.compiler import kernel, step, wide
from marianwrap.memory.kernels.lanes import BLOCK

Array = NDArray[Any]

ZONES = 8
BIGRAM_GROUPS = 256  # a row for each group of bigrams in each zone of the text
BIGRAM_HASH_BITS = 14
_BAG_BITS = 9
BAG_ROWS = 1 << _BAG_BITS

# What a character is to a word, in the top byte of its entry in a table of characters.
GAP, LETTER, KATAKANA, ALONE, MARK = range(1, 6)


class Sequences(NamedTuple):
    symbols: Array  # uint32
    starts: Array  # int64, one more than there are sequences


class Packed(NamedTuple):
    ids: Array  # int64
    lengths: Array  # int32, in symbols
    offsets: Array  # int64, into `data`
    data: Array  # uint8: symbols, seven bits a byte, low bits first
    bits: Array  # uint64, row after row
    crowding: Array  # int64: how many features fell in each row
    groups: Array  # int32: the group of each bigram's hash; empty if the features are symbols


@step
def read_symbol(data: Array, at: int) -> tuple[int, int]:
    """The symbol at `at`, and where the next one starts."""
    symbol = shift = 0
    while True:
        byte = wide(data[np.uint64(at)])
        at += 1
        symbol |= (byte & 127) << shift
        if byte < 128:
            return symbol, at
        shift += 7


@step
def _hash(first: int, second: int, bits: int) -> int:
    mixed = (first * 0x2545F4914F6CDD1D + second) * 0x5851F42D4C957F2D
    return (mixed >> (64 - bits)) & ((1 << bits) - 1)


@step
def zone_scale(longest: int) -> int:
    """In a block, position p lies in zone `p * zone_scale(its longest source) >> 32`."""
    return (ZONES << 32) // (longest + 1)


@step
def bigram_hashes(symbols: Array, start: int, end: int, rows: Array) -> None:
    """The hash of each bigram. The two ends count as symbols."""
    previous = -1
    for at in range(start, end + 1):
        symbol = wide(symbols[at]) if at < end else -1
        rows[at - start] = _hash(previous, symbol, wide(BIGRAM_HASH_BITS))
        previous = symbol


@step
def bag_rows(symbols: Array, start: int, end: int, rows: Array, seen: Array) -> None:
    """The row of each symbol. A second "the" is another feature. `seen` is all zeros."""
    for at in range(start, end):
        symbol = symbols[at]
        rows[at - start] = _hash(wide(symbol), wide(seen[symbol]), wide(_BAG_BITS))
        seen[symbol] += 1
    for at in range(start, end):
        seen[symbols[at]] = 0


@kernel
def count_bigrams(sources: Sequences, rows: Array, counts: Array) -> None:
    symbols, starts = sources
    for number in range(len(starts) - 1):
        bigram_hashes(symbols, starts[number], starts[number + 1], rows)
        for position in range(starts[number + 1] - starts[number] + 1):
            counts[rows[position]] += 1


@kernel
def pack(sources: Sequences, order: Array, packed: Packed, rows: Array, seen: Array) -> None:
    """Fill the offsets, data, bits and crowding of `packed` from `sources`, taken in `order`."""
    symbols, starts = sources
    _, lengths, offsets, data, bits, crowding, groups = packed
    bigrams = len(groups) > 0
    stride = len(bits) // len(crowding)
    size = 0
    for place in range(len(order)):
        start, end = starts[order[place]], starts[order[place] + 1]
        for at in range(start, end):
            symbol = wide(symbols[at])
            while symbol > 127:
                data[size] = symbol & 127 | 128
                size += 1
                symbol >>= 7
            data[size] = symbol
            size += 1
        offsets[place + 1] = size
        scale = 0
        if bigrams:
            bigram_hashes(symbols, start, end, rows)
            last = place | (BLOCK - 1)
            scale = zone_scale(wide(lengths[last if last < len(order) else -1]))
        else:
            bag_rows(symbols, start, end, rows, seen)
        for position in range(end - start + bigrams):
            row = rows[position]
            if bigrams:
                row = groups[row] * ZONES + (position * scale >> 32)
            bits[row * stride + (place >> 6)] |= np.uint64(1) << np.uint64(place & 63)
            crowding[row] += 1


@kernel
def hash_words(text: Sequences, table: Array, hashes: Array, starts: Array) -> int:
    """Cut characters into words, and hash each. `table` gives kinds and lower case.

    Returns 0, or 1 if a character is missing from `table`.
    """
    count = 0
    for number in range(len(starts) - 1):
        current = GAP
        state = 0
        for at in range(text.starts[number], text.starts[number + 1]):
            entry = wide(table[text.symbols[at]])
            kind = entry >> 24
            if kind == 0:
                return 1
            if kind != MARK:
                if kind != GAP and (kind != current or kind == ALONE):
                    count += 1
                    state = 0
                current = kind
            if current != GAP:
                state = (state ^ (state >> 29) ^ entry) * 0x5851F42D4C957F2D
                hashes[count - 1] = state
        starts[number + 1] = count
    return 0


@kernel
def intern(hashes: Array, table: Array, symbols: Array, learn: bool) -> int:
    """Number words by their slot in an open hash table, where 0 marks a free slot.

    A word that is not there is added if `learn`, else numbered `len(table)`. Returns how many
    were added, or -1 once more than half the table would be.
    """
    added = 0
    mask = len(table) - 1
    for at in range(len(hashes)):
        word = hashes[at] | 1
        slot = (word >> 32) & mask
        while table[slot] != 0 and table[slot] != word:
            slot = (slot + 1) & mask
        if table[slot] == 0:
            if not learn:
                slot = len(table)
            elif 2 * added > mask:
                return -1
            else:
                table[slot] = word
                added += 1
        symbols[at] = slot
    return added
