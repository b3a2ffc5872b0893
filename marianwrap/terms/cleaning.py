"""Cleans a noisy glossary: filters its pairs, then selects one equivalent for each term."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from marianwrap.errors import InputError
from marianwrap.formats.units import Entry, Unit
from marianwrap.terms.filters import FILTERS, idf
from marianwrap.terms.glossary import merge
from marianwrap.terms.sampling import sample
from marianwrap.terms.selection import AlignmentScorer
from marianwrap.text.languages import Pair, parse_pair

SELECTIONS = ("first", "alignment")


class Dropped(NamedTuple):
    source: str
    target: str
    filter: str  # characters, contained, idf or selection
    reason: str


class Cleaned(NamedTuple):
    entries: list[Entry]
    dropped: list[Dropped]


def clean(
    entries: Iterable[Entry],
    pair: str | Pair,
    *,
    filters: Sequence[str] = tuple(FILTERS),
    min_idf: float | None = None,
    select: str | None = None,
    corpus: Iterable[Unit] = (),
    threads: int | None = None,
) -> Cleaned:
    """`min_idf` and `select="alignment"` need a corpus. Without `select`, all equivalents stay.

    Do-not-translate entries and forbidden renderings are deliberate, so they are always kept.
    """
    languages = parse_pair(pair)
    for name in filters:
        if name not in FILTERS:
            raise InputError(f"there is no filter {name!r}; choose from {', '.join(FILTERS)}")
    if select is not None and select not in SELECTIONS:
        raise InputError(f"there is no selection {select!r}; choose {' or '.join(SELECTIONS)}")
    units = []
    if min_idf is not None or select == "alignment":
        units = sample(corpus)
        if not units:
            raise InputError("the IDF filter and selection by alignment need a corpus; name one")
    result = Cleaned(merge(entries), [])
    for name in filters:
        result = _filter(result, name, lambda s, t, test=FILTERS[name]: test(s, t, languages))
    if min_idf is not None:
        rarity = idf(result.entries, [unit.source for unit in units], languages)
        common = {s: f"IDF {n:.2f} is under {min_idf:g}" for s, n in rarity.items() if n < min_idf}
        result = _filter(result, "idf", lambda source, _: common.get(source))
    if select:
        chosen = _choose(result.entries, units if select == "alignment" else [], languages, threads)
        result = _filter(
            result,
            "selection",
            lambda s, t: None if chosen.get(s, t) == t else f"{chosen[s]!r} was chosen",
        )
    return result


def _filter(before: Cleaned, name: str, objection: Callable[..., str | None]) -> Cleaned:
    after = Cleaned([], before.dropped.copy())
    for entry in before.entries:
        targets = []
        for target in entry.targets:
            if not entry.do_not_translate and (reason := objection(entry.source, target)):
                after.dropped.append(Dropped(entry.source, target, name, reason))
            else:
                targets.append(target)
        if targets or entry.forbidden or entry.do_not_translate:
            after.entries.append(entry._replace(targets=tuple(targets)))
    return after


def _choose(
    entries: list[Entry], corpus: list[Unit], pair: Pair, threads: int | None
) -> dict[str, str]:
    """The best equivalent of each term that has several. Ties go to the earlier."""
    ambiguous = [entry for entry in entries if len(entry.targets) > 1]
    if not corpus or not ambiguous:
        return {entry.source: entry.targets[0] for entry in ambiguous}
    scorer = AlignmentScorer(ambiguous, corpus, pair, threads)
    return {
        entry.source: max(entry.targets, key=partial(scorer.score, entry.source))
        for entry in ambiguous
    }
