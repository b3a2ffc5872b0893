"""The nearest sources by Levenshtein distance, over characters or words.

For each block, a sieve counts, for all its sources at once, the query's features that they lack.
That is a lower bound on the distance. Only the sources that it lets through are compared.
"""

from typing import Any, NamedTuple

import numpy as np

from marianwrap.memory.kernels.compiler import kernel, step, wide
from marianwrap.memory.kernels.lanes import (
    BLOCK,
    LIMIT,
    WORDS,
    add,
    all_set,
    allowing,
    filled,
    load,
    lowest_bit,
    save,
)
from marianwrap.memory.kernels.layout import (
    ZONES,
    Array,
    Packed,
    Sequences,
    bag_rows,
    bigram_hashes,
    read_symbol,
    zone_scale,
)
from marianwrap.memory.kernels.ranking import Best, offer, outward, sort_start, without_lowest

_SLACK = 1e-9  # bounds err on the side of letting a source through


class Scratch(NamedTuple):
    slots: Array  # int32, a zero for each symbol: then the symbol's place in `positions`
    positions: Array  # uint64: for each distinct symbol of the query, where it stands, as bits
    rising: Array  # uint64: the rows of the current column that exceed the one above
    falling: Array  # uint64
    rows: Array  # int64
    passed: Array  # uint64, one block


class _Block(NamedTuple):
    at: int  # where it starts in a row
    ahead: int  # from there to the next block on this side
    stride: int  # from one row to the next
    longest: int
    scale: int


@step
def _edits_allowed(floor: float, length: int) -> int:
    return int((1 - floor) * length + _SLACK)


@step
def _sieve_bag(bits: Array, block: _Block, rows: Array, length: int, allowed: int) -> Any:
    """The sources that lack more than `allowed` of the query's symbols."""
    missing = allowing(allowed)
    for position in range(length):
        present = load(bits, block.at + (rows[position] & 0xFFFFFFFF), block.ahead)
        missing = add(missing, present ^ filled(1), 1)
        if all_set(missing[-1]):
            break
    return missing[-1]


@step
def _lacking(bits: Array, block: _Block, row: int, first: int, last: int) -> Any:
    """The sources without a bigram in any zone from position `first` to `last`."""
    at, ahead, stride, end, scale = block
    low = (0 if first < 0 else first if first < end else end) * scale >> 32
    high = (0 if last < 0 else last if last < end else end) * scale >> 32
    present = load(bits, at + row + high * stride, ahead)
    while low < high:
        present = present | load(bits, at + row + low * stride, ahead)
        low += 1
    return present ^ filled(1)


@step
def _sieve_bigrams(
    bits: Array,
    block: _Block,
    rows: Array,
    length: int,
    edits: int,
    least_growth: int,
    most_growth: int,
) -> Any:
    """The sources that cannot be within `edits` of the query, going by its missing bigrams.

    A bigram that no edit touches is in the source, shifted by at most what the edits allow.
    An edit spoils two neighbours at most, so pairing off the missing ones from the left counts
    edits. An insertion spoils only one, which bounds their total for a source that has grown.
    """
    back, ahead = (least_growth - edits) >> 1, (most_growth + edits) >> 1
    spoilable = 2 * edits - (least_growth if least_growth > 0 else 0)
    paired, halves = allowing(edits), allowing(spoilable >> 1)
    odd, covered = filled(~spoilable), filled(0)
    out = filled(0)
    for p in range(0, length, 2):
        one = _lacking(bits, block, rows[p], p + back, p + ahead)
        two = _lacking(bits, block, rows[p + 1], p + 1 + back, p + 1 + ahead)
        halves = add(halves, (one & two) | (odd & (one ^ two)), 1)
        odd = odd ^ one ^ two
        one = one & (covered ^ filled(1))
        covered = two & (one ^ filled(1))
        paired = add(paired, one | covered, 1)
        out = paired[-1] | halves[-1]
        if all_set(out):
            break
    return out


@step
def _distance(scratch: Scratch, length: int, data: Array, at: int, size: int, edits: int) -> int:
    """The distance from the query to a source of `size` symbols, or any number above `edits`.

    This is Myers's bit-vector algorithm within Ukkonen's band. It follows the diagonal that ends
    in the answer, along which values never fall, and so can stop early.
    """
    slots, positions, rising, falling, _, _ = scratch
    one, top_bit = np.uint64(1), np.uint64(63)
    width = (length + 63) >> 6
    growth = size - length
    value = -growth if growth < 0 else growth
    above, below = (growth + edits) >> 1, (edits - growth) >> 1
    for word in range(width):
        rising[word], falling[word] = ~np.uint64(0), np.uint64(0)
    for column in range(size):
        if value > edits:
            break
        symbol, at = read_symbol(data, at)
        base = slots[np.uint64(symbol)] * width
        diagonal = column - growth
        first = (column - above) >> 6 if column > above else 0
        last = (column + below) >> 6 if column + below < length else width - 1
        up_in, down_in = one, np.uint64(0)
        for word in range(np.uint64(first), np.uint64(last + 1)):
            equal = positions[np.uint64(base) + word] | down_in
            plus, minus = rising[word], falling[word]
            same = (((equal & plus) + plus) ^ plus) | equal | minus
            if wide(word) == diagonal >> 6:
                value += wide(~same >> np.uint64(diagonal & 63) & one)
            up, down = minus | ~(same | plus), same & plus
            up, up_in = up << one | up_in, up >> top_bit
            down, down_in = down << one | down_in, down >> top_bit
            rising[word], falling[word] = down | ~(same | up), same & up
    return value


@step
def _note_positions(scratch: Scratch, symbols: Array, start: int, length: int) -> None:
    slots, positions = scratch.slots, scratch.positions
    width = (length + 63) >> 6
    for word in range(width):
        positions[word] = 0
    distinct = 0
    for position in range(length):
        symbol = symbols[start + position]
        if slots[symbol] == 0:
            distinct += 1
            slots[symbol] = distinct
            for word in range(width):
                positions[distinct * width + word] = 0
        positions[slots[symbol] * width + (position >> 6)] |= np.uint64(1) << np.uint64(
            position & 63
        )


@kernel
def search(
    part: Packed,
    queries: Sequences,
    order: Array,
    centres: Array,
    scratch: Scratch,
    best: Best,
) -> None:
    """Improve `best` with the sources of `part`, starting each query at the block in `centres`."""
    ids, lengths, offsets, data, bits, crowding, groups = part
    bigrams = len(groups) > 0
    symbols, starts = queries
    rows, passed = scratch.rows, scratch.passed
    stride = len(bits) // len(crowding)
    blocks = (len(ids) + BLOCK - 1) // BLOCK
    for query in order:
        start, end = starts[query], starts[query + 1]
        length = end - start
        if length == 0:
            continue
        if bigrams:
            bigram_hashes(symbols, start, end, rows)
            for position in range(length + 1):
                rows[position] = groups[rows[position]] * ZONES * stride
        else:
            bag_rows(symbols, start, end, rows, scratch.slots)
            for position in range(length):  # the emptiest rows rule out the most
                rows[position] = crowding[rows[position]] << 32 | rows[position] * stride
            sort_start(rows, length)
        _note_positions(scratch, symbols, start, length)
        floor = best.scores[query, -1]
        turn, open_sides = -1, 3
        while open_sides:
            turn += 1
            side = 1 << (turn & 1)
            block = outward(centres[query], turn)
            if not open_sides & side or block < 0 or block >= blocks:
                open_sides &= ~side
                continue
            first = block * BLOCK
            stop = first + BLOCK if block + 1 < blocks else len(ids)
            longest = wide(lengths[stop - 1])
            low, high = length - _edits_allowed(floor, length), longest
            if longest < low:
                open_sides &= ~side | 1
                continue
            if lengths[first] > low:
                low = wide(lengths[first])
            if floor * high > length + _SLACK:
                high = int(length / floor + _SLACK)
            if low > high:
                open_sides &= ~side | 2
                continue
            edits = _edits_allowed(floor, high if high > length else length)
            ahead = -WORDS if turn & 1 else WORDS
            here = _Block(block * WORDS, ahead, stride, longest, zone_scale(longest))
            if edits >= LIMIT:
                out = filled(0)
            elif bigrams:
                out = _sieve_bigrams(bits, here, rows, length, edits, low - length, high - length)
            else:
                size = low if low > length else length
                allowed = length - size + _edits_allowed(floor, size)
                out = _sieve_bag(bits, here, rows, length, allowed)
            if all_set(out):
                continue
            save(passed, out ^ filled(1))
            for word in range(WORDS):
                lanes = passed[word]
                while lanes:
                    place = first + 64 * word + lowest_bit(lanes)
                    lanes = without_lowest(lanes)
                    if place >= stop:
                        break
                    size = wide(lengths[place])
                    longer = size if size > length else length
                    edits = _edits_allowed(floor, longer)
                    distance = _distance(scratch, length, data, offsets[place], size, edits)
                    if distance <= edits:
                        floor = offer(best, query, (longer - distance) / longer, ids[place])
        for at in range(start, end):
            scratch.slots[symbols[at]] = 0
