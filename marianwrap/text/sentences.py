"""Where sentences end."""

import re

from marianwrap.text.languages import base_language

_END = re.compile(
    r"""(?<![.!?…])(?:[.!?…]+(?:[ \u00a0\u202f]?[»”]|["'’)\]])*[\ue000-\uf8ff]*?(?= )"""
    r"""|[。！？]+[」』）”]*)"""
)
_NEXT = re.compile(r"""[ "'«“„¿¡「『（(\[\u00a0\u202f\ue000-\uf8ff]*(.)""")
_LAST_WORD = re.compile(r"[\w.]*$")
_ABBREVIATIONS = {
    "": "dr prof st vs cf ca al fig vol ref tel ex min max approx",
    "en": "mr mrs ms jr sr no nos gov sen rep gen col lt sgt capt rev inc corp co ltd dept mt",
    "fr": "mm mme mlle art av bd env réf",
    "de": "bzw vgl nr abs hr fr ggf evtl inkl bsp sog",
    "cs": "např tzv tj mj resp ing mgr mudr str sv",
    "ru": "гг ул им см рис стр проф напр др",
}
# A full stop after a number makes it an ordinal in these languages.
_DOTTED_ORDINALS = {"cs", "da", "de", "et", "fi", "hr", "hu", "lv", "nb", "pl", "sk", "sl", "tr"}


def sentence_ends(text: str, language: str) -> list[int]:
    """Offsets at which a sentence of masked text ends and another follows."""
    ends = []
    for found in _END.finditer(text):
        following = _NEXT.match(text, found.end())
        if not following or not following[1].isalnum():
            continue
        if found[0][0] not in "。！？":
            if following[1].islower() or following[1].isdigit():
                continue
            before = text[max(0, found.start() - 20) : found.start()]
            if found[0][0] == "." and _is_abbreviation(before, base_language(language)):
                continue
        ends.append(found.end())
    return ends


def _is_abbreviation(before: str, language: str) -> bool:
    found = _LAST_WORD.search(before)
    word = found[0].lower() if found else ""
    if word.isdigit():
        return len(word) <= 2 and (language in _DOTTED_ORDINALS or word == before.strip())
    if word and all(len(letter) == 1 and letter.isalpha() for letter in word.split(".")):
        return True
    return word in f"{_ABBREVIATIONS['']} {_ABBREVIATIONS.get(language, '')}".split()
