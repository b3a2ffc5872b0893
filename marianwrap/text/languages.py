"""Language codes and pairs."""

import re
from typing import NamedTuple

from marianwrap.errors import InputError

_CODE = r"[a-z]{2,3}(?:[-_][A-Z][a-z]{3})?(?:[-_](?:[A-Z]{2}|\d{3}))?"
_PAIR = re.compile(rf"({_CODE})-({_CODE})")


def base_language(code: str) -> str:
    """`fr` for `fr`, `FR-fr` or `fr_XX`."""
    return re.split(r"[-_]", code.strip().lower())[0]


class Pair(NamedTuple):
    source: str
    target: str

    def __str__(self) -> str:
        return f"{self.source}-{self.target}"


def parse_pair(pair: str | Pair) -> Pair:
    """Read `en-fr`, `en-fr-CA` or `en_US-fr_CA`."""
    if isinstance(pair, Pair):
        return pair
    found = _PAIR.fullmatch(pair) or _PAIR.fullmatch(pair.lower())
    if not found:
        raise InputError(f"{pair!r} is not a language pair; write it like en-fr or en-fr-CA")
    return Pair(found[1].replace("_", "-"), found[2].replace("_", "-"))
