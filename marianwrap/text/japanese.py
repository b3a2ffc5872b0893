"""Japanese words and dictionary forms, from MeCab (the `japanese` extra)."""

import threading
from functools import cache
from importlib.util import find_spec
from typing import Any

_BASE_FORM = 6  # its place among IPADIC's features
_LONGEST_RUN = 2000  # MeCab's time grows with the square of a run of unknown characters
_LOCK = threading.Lock()  # a tagger keeps its result in one buffer


@cache
def available() -> bool:
    return all(find_spec(name) for name in ("fugashi", "ipadic"))


@cache
def _tagger() -> Any:
    import fugashi
    import ipadic

    return fugashi.GenericTagger(ipadic.MECAB_ARGS)


def segment(run: str) -> list[str]:
    """Cut a run of letters, with no spaces in it, into words."""
    with _LOCK:
        return [
            node.surface
            for start in range(0, len(run), _LONGEST_RUN)
            for node in _tagger()(run[start : start + _LONGEST_RUN])
        ]


def dictionary_form(word: str) -> str:
    """`開く` for `開き`. What the segmenter does not know as one word is unchanged."""
    if not available() or len(word) > _LONGEST_RUN:
        return word
    with _LOCK:
        nodes = _tagger()(word)
        base = nodes[0].feature[_BASE_FORM] if len(nodes) == 1 else "*"
    return word if base == "*" else str(base)
