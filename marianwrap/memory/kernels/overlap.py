"""The nearest sources by the weight of the subwords that they share with the query.

With Q and D the weights of the query's and the source's subwords, and I that of those in both,
the score is 2I - (Q + D - I). A sieve adds up the weight that each source of a block lacks.
Weights are integers, so that no sum depends on its order.
"""

from typing import NamedTuple

import numpy as np

from marianwrap.memory.kernels.compiler import kernel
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
from marianwrap.memory.kernels.layout import Array, Packed, Sequences, bag_rows, read_symbol
from marianwrap.memory.kernels.ranking import Best, offer, outward, sort_start, without_lowest

UNIT = 2**32  # the integer for a weight of 1


class Totals(NamedTuple):
    """The weight of each source, and the least and the most in each block."""

    sources: Array
    least: Array
    most: Array


class Scratch(NamedTuple):
    seen: Array  # int32, a zero for each subword
    shared: Array  # int64, a zero for each subword: then its weight if the query has it
    rows: Array  # int64
    passed: Array  # uint64, one block


@kernel
def count_holders(part: Packed, times: Array, holders: Array) -> None:
    """Add `times[place]` to the holders of each subword of each source."""
    for place in range(len(times)):
        at = part.offsets[place]
        while times[place] and at < part.offsets[place + 1]:
            symbol, at = read_symbol(part.data, at)
            holders[symbol] += times[place]


@kernel
def weigh(part: Packed, weights: Array, totals: Array) -> None:
    for place in range(len(totals)):
        at = part.offsets[place]
        total = 0
        while at < part.offsets[place + 1]:
            symbol, at = read_symbol(part.data, at)
            total += weights[symbol]
        totals[place] = total


@kernel
def search(
    part: Packed,
    totals: Totals,
    weights: Array,
    queries: Sequences,
    order: Array,
    centres: Array,
    scratch: Scratch,
    best: Best,
) -> None:
    """Improve `best` with the sources of `part`, starting each query at the block in `centres`."""
    ids, _, offsets, data, bits, crowding, _ = part
    symbols, starts = queries
    seen, shared, rows, passed = scratch
    stride = len(bits) // len(crowding)
    blocks = len(totals.least)
    for query in order:
        start, end = starts[query], starts[query + 1]
        length = end - start
        own = 0
        for at in range(start, end):
            shared[symbols[at]] = weights[symbols[at]]
            own += weights[symbols[at]]
        floor = best.scores[query, -1]
        needed = int(floor * UNIT) - 1
        # The counters are coarse. Rounding each weight down lets more through, and never fewer.
        grain = (own - needed) // (2 * LIMIT) + 1 if own > needed else 1
        bag_rows(symbols, start, end, rows, seen)
        for position in range(length):
            amount = weights[symbols[start + position]] // grain
            amount = amount if amount < LIMIT else LIMIT
            rows[position] = (LIMIT - amount) << 32 | rows[position] * stride
        sort_start(rows, length)
        centre = centres[query]
        for turn in range(2 * (centre if 2 * centre > blocks else blocks - centre)):
            block = outward(centre, turn)
            if own < needed:
                break
            if block < 0 or block >= blocks or 2 * totals.most[block] - own < needed:
                continue
            spare = (2 * own - totals.least[block] - needed) // 3
            if spare < 0:
                continue
            if 2 * spare > own - needed:
                spare = (own - needed) // 2
            ahead = -WORDS if turn & 1 else WORDS
            missing = allowing(int(spare / grain))
            for position in range(length):
                present = load(bits, block * WORDS + (rows[position] & 0xFFFFFFFF), ahead)
                missing = add(missing, present ^ filled(1), LIMIT - (rows[position] >> 32))
                if all_set(missing[-1]):
                    break
            if all_set(missing[-1]):
                continue
            save(passed, missing[-1] ^ filled(1))
            for word in range(WORDS):
                lanes = passed[word]
                while lanes:
                    place = block * BLOCK + 64 * word + lowest_bit(lanes)
                    lanes = without_lowest(lanes)
                    if place >= len(ids):
                        break
                    at, common = offsets[place], 0
                    while at < offsets[place + 1]:
                        symbol, at = read_symbol(data, at)
                        common += shared[np.uint64(symbol)]
                    score = 3 * common - own - totals.sources[place]
                    if score >= needed:
                        floor = offer(best, query, score / UNIT, ids[place])
                        needed = int(floor * UNIT) - 1
        for at in range(start, end):
            shared[symbols[at]] = 0
