"""A glossary term where it occurs in a text."""

from typing import NamedTuple

from marianwrap.formats.units import Entry


class TermMatch(NamedTuple):
    start: int
    end: int
    entry: Entry
    target: str  # the preferred equivalent; empty if the entry only forbids
    binding: bool  # may be forced: it matches by lemma, and the entry is not soft
    text: str = ""  # as it stands in the source
    # How the occurrence differs from the entry: "plural", "singular", "participle", "verb" or "".
    inflection: str = ""

    @property
    def plural(self) -> bool:
        return self.inflection == "plural"


def equivalents(entry: Entry) -> tuple[str, ...]:
    """The renderings that satisfy an entry, the preferred one first."""
    return (entry.source,) if entry.do_not_translate else entry.targets


def preferred(entry: Entry) -> str:
    return next(iter(equivalents(entry)), "")
