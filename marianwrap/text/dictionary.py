"""simplemma's tables from word form to lemma, each loaded when it is first needed."""

import threading
import unicodedata
from bisect import bisect_left
from collections.abc import Mapping
from functools import cache
from itertools import takewhile

_LOCK = threading.Lock()  # so that two threads do not both load a table
_ALIASES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs"}


@cache
def table(language: str) -> Mapping[str, str]:
    """The lemma of each known form, for a base language code; empty if there is no dictionary."""
    with _LOCK:
        from simplemma.strategies.dictionaries import DEFAULT_DICTIONARY_FACTORY

        try:
            return DEFAULT_DICTIONARY_FACTORY.get_dictionary(_ALIASES.get(language, language))
        except ValueError:
            return {}


def look_up(word: str, language: str) -> str | None:
    """The lemma of a known word. Outside German, a capital is taken to open a sentence."""
    get = table(language).get
    word = word if word.isascii() else unicodedata.normalize("NFC", word)
    if language == "de":
        return get(word) or get(word.capitalize()) or get(word.lower())
    return get(word.lower()) or (None if word.islower() else get(word.capitalize()))


@cache
def _sorted_forms(language: str) -> list[str]:
    return sorted(table(language))


def listed_forms(lemma: str, language: str) -> list[str]:
    """The forms listed under `lemma` that begin as it does, shortest first."""
    forms, lemmas = _sorted_forms(language), table(language)
    prefix = lemma[: max(2, len(lemma) - 5)]
    following = (forms[index] for index in range(bisect_left(forms, prefix), len(forms)))
    near = takewhile(lambda form: form.startswith(prefix), following)
    return sorted((form for form in near if lemmas[form] == lemma), key=len)
