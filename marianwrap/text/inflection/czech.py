"""Czech declension and conjugation."""

import re
from collections.abc import Iterator

from marianwrap.text.dictionary import listed_forms, table
from marianwrap.text.inflection.forms import Form, attested, by_endings, choose
from marianwrap.text.inflection.slavic import Grammar, alternatives, decline

# Each declension under the name of its model word.
_NOUNS = {
    model: (ending, gender, alternatives(endings))
    for model, ending, gender, endings in (
        ("stavení", "í", "n", "í í í í ím í í í ím í ími ích"),
        ("téma", "a", "n", "a atu atu a atem atu ata at atům ata aty atech"),
        ("žena", "a", "f", "a y ě u ou ě y -/í ám y ami ách"),
        ("město", "o", "n", "o a u o em ě/u a -/í ům a y ech/ách/ích"),
        ("centrum", "um", "n", "um a u um em u a -/í ům/ím a y/i ech/ích"),
        ("moře", "e", "n", "e e i e em i e í/- ím e i ích"),
        ("růže", "e", "f", "e e i i í i e í/- ím e emi ích"),
        ("kost", "", "f", "- i/e i - í i i/e í em/ím i/e mi/emi ech/ích"),
        ("stroj", "", "m", "- e i/ovi - em i/ovi e/é/i ů ům e i ích"),
        ("hrad", "", "m", "- u/a u/ovi - em u/ě/ovi y/i/ové ů ům y y ech/ích"),
    )
}
_HARD = {
    "m": "ý ého ému ý ým ém é ých ým é ými ých",
    "f": "á é é ou ou é é ých ým é ými ých",
    "n": "é ého ému é ým ém á ých ým á ými ých",
}
_SOFT_MASCULINE = "í ího ímu í ím ím í ích ím í ími ích"
_SOFT = {"m": _SOFT_MASCULINE, "f": "í í í í í í í ích ím í ími ích", "n": _SOFT_MASCULINE}
_PALATALS = {"ch": "š", "k": "c", "h": "z", "g": "z", "r": "ř"}
_FLEETING = re.compile("(.+)e([bcčklmnňrtv])")
_CLUSTER = re.compile("(.*[^aáeéěiíoóuúůyý])([bcklmnrv])")


def _join(stem: str, ending: str) -> str:
    if ending.startswith(("e", "ě", "i", "í")):
        if stem.endswith(("ň", "ť", "ď")):
            return stem[:-1] + "ntd"["ňťď".index(stem[-1])] + ending.replace("e", "ě", 1)
        palatal = next((sound for sound in _PALATALS if stem.endswith(sound)), None)
        if palatal and ending in ("ě", "ích", "i"):
            stem = stem.removesuffix(palatal) + _PALATALS[palatal]
        if ending == "ě" and stem[-1] not in "bdfmnptv":
            ending = "e"
    return stem + ending


def _spellings(word: str, stem: str, ending: str) -> list[str]:
    """The ending on the stem, and on the stem with its last vowel put in, taken out or changed."""
    if not ending:
        if stem == word or not (cluster := _CLUSTER.fullmatch(stem)):
            return [stem]
        eased = cluster[1] + "e" + cluster[2]
        return [eased, stem] if stem.endswith("k") else [stem, eased]
    stems = [stem]
    if stem == word and (fleeting := _FLEETING.fullmatch(stem)):
        stems.insert(int(not stem.endswith(("ek", "ec"))), fleeting[1] + fleeting[2])
    if stem[-2:-1] == "ů":
        stems.append(stem[:-2] + "o" + stem[-1])
    return [_join(variant, ending) for variant in stems]


def _model(word: str) -> str | None:
    def has(stem: str, *endings: str) -> bool:
        forms = (form for ending in endings for form in _spellings(word, stem, ending))
        return attested(forms, word, "cs") is not None

    if word.endswith("a"):
        return "téma" if has(word, "tu") else "žena"
    if word.endswith(("e", "ě")):
        return "moře" if has(word, "m") and not has(word, "mi") else "růže"
    if word.endswith(("í", "o")):
        return "stavení" if word.endswith("í") else "město"
    if word.endswith("um") and not has(word, "u"):
        return "centrum"
    if word[-1] in "áéiuůyý":
        return None
    if not has(word, "ů") and (has(word, "í") or word.endswith("ost")):
        return "kost"
    return "stroj" if word[-1] in "cčjňřšž" or word.endswith("tel") else "hrad"


def _noun(word: str) -> tuple[str, list[str]] | None:
    if len(word) < 3 or not (model := _model(word)):
        return None
    ending, gender, places = _NOUNS[model]
    stem = word[: len(word) - len(ending)]
    paradigm = []
    for rivals in places:
        if word.endswith("ě"):
            rivals = [re.sub("^e", "ě", rival) for rival in rivals]
        elif stem.endswith(("k", "g", "h")):  # "řádcích", "tlačítku"
            rivals = [rival for rival in rivals if rival not in ("ech", "ě")] or rivals
        spellings = [form for rival in rivals for form in _spellings(word, stem, rival)]
        paradigm.append(choose(spellings, word, "cs"))
    return gender, paradigm


def _adjective(word: str) -> dict[str, list[str]] | None:
    stem, ending = word[:-1], word[-1]
    lemmas = table("cs")
    if ending == "í":
        # "nastavení" is a noun and "hlavní" an adjective.
        guessed = word not in lemmas and not word.endswith(("ání", "ení", "ění", "tí", "ví"))
        endings = _SOFT if word + "ho" in lemmas or guessed else None
    else:
        endings = _HARD if ending in "ýáé" and len(stem) > 1 else None
    if endings is None:
        return None
    return {gender: [stem + end for end in ends.split()] for gender, ends in endings.items()}


def _verb(word: str) -> list[Form] | None:
    if not word.endswith(("t", "ci")):
        return None
    if word.endswith("ovat") and word not in table("cs"):
        listed = [word[:-4] + end for end in ("uje", "ujte", "ují", "oval", "ovala", "ovali")]
    else:
        listed = listed_forms(word, "cs")
    if not any(form.endswith("la") for form in listed):
        return None
    common = by_endings(listed, "uje í á ne te ují ají l la lo li")
    forms = [Form({0: form}, "verb") for form in (word, *common, *listed)]
    stems = (word[:-2] + end for end in ("án", "en", "ěn", "ut"))
    if stem := next((s for s in stems if s + "o" in table("cs") or s + "a" in table("cs")), None):
        forms[3:3] = [Form({0: stem + end}, "participle") for end in ("", "o", "a", "y")]
    return forms


_PREPOSITIONS = "v ve na po s se k ke u o z ze od do za pro bez při pod nad přes mezi podle"
_GRAMMAR = Grammar("cs", _noun, _adjective, _verb, frozenset(_PREPOSITIONS.split()))


def inflect(words: list[str], joints: list[str]) -> Iterator[Form]:
    return decline(words, joints, _GRAMMAR)
