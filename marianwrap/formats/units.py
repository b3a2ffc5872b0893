"""What the readers of bilingual files and glossaries yield."""

from typing import NamedTuple


class Unit(NamedTuple):
    source: str
    target: str
    context: str = ""
    date: int | None = None  # Unix seconds, when the file says


class Entry(NamedTuple):
    """A glossary entry."""

    source: str
    targets: tuple[str, ...]  # accepted equivalents, the preferred one first
    forbidden: tuple[str, ...] = ()  # renderings that must not appear
    soft: bool = False  # a hint, never forced
    do_not_translate: bool = False
    case_sensitive: bool = False
