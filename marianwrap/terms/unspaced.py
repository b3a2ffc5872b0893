"""Finds terms in Japanese, Chinese and other text without spaces between its words.

A segmenter cuts a term on its own differently from the same term in a sentence. So terms are
matched letter by letter, and the words of the text only say where one may start and end.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from marianwrap.formats.units import Entry
from marianwrap.terms import spelling
from marianwrap.terms.match import TermMatch, literal_match, longest_first
from marianwrap.text.words import fold, words

# A Japanese verb or adjective: what is left of its dictionary form, and what may follow that.
_CONJUGATIONS = [
    (re.compile(f"(.*[^\u3041-\u3096]{kana})(?:{ending})"), re.compile(following))
    for kana, ending, following in (
        ("", "する", "し|され|させ|せ|でき"),
        ("[えけげせてねべめれきぎじちびみり]", "る", "[まなたてらよろず]|れ[ばる]|させ"),
        (".?", "く", "[かきけこい]"),
        (".?", "ぐ", "[がぎげごい]"),
        (".?", "す", "[さしせそ]"),
        (".?", "つ", "[たちてとっ]"),
        (".?", "ぶ", "[ばびべぼん]"),
        (".?", "む", "[まみめもん]"),
        (".?", "う", "[わいえおっ]"),
        (".?", "る", "[らりれろった]|ま[すしせ]|な[いか]"),
        (".?", "い", "く|かっ|けれ"),
    )
]
_LONG_VOWEL = "ー"
_SHORTEST_CLIPPED = 4


def _letters(text: str) -> str:
    """`text` folded letter by letter, so that its offsets hold."""
    folded = fold(text)
    if len(folded) == len(text):
        return folded
    return "".join(one if len(one := fold(char)) == 1 else char for char in text)


def _spellings(term: str) -> Iterator[tuple[str, re.Pattern[str] | None]]:
    yield term, None
    if len(term) >= _SHORTEST_CLIPPED and term.endswith(_LONG_VOWEL):  # サーバー and サーバ
        yield term[:-1], None
    elif len(term) >= _SHORTEST_CLIPPED - 1 and term[-1] in "ァアカガサザタダナバパャラィリ":
        yield term + _LONG_VOWEL, None
    for shape, following in _CONJUGATIONS:
        if found := shape.fullmatch(term):
            yield found[1], following
            break


class UnspacedRecogniser:
    def __init__(self, entries: Iterable[Entry], language: str) -> None:
        self._language = language
        self._entries: dict[str, list[tuple[Entry, re.Pattern[str] | None]]] = defaultdict(list)
        variants = []
        for entry in entries:
            (exact, _), *others = _spellings(_letters(entry.source.strip()))
            self._entries[exact].append((entry, None))
            variants += [(key, entry, following) for key, following in others]
        for key, entry, following in variants:  # after every exact form, which outranks them
            self._entries[key].append((entry, following))
        lengths = defaultdict(set)
        for key in self._entries:
            lengths[key[:2]].add(len(key))
        self._lengths = dict(lengths)

    def find(self, text: str) -> list[TermMatch]:
        found = self.occurrences(text)
        return found and longest_first(found)

    def occurrences(self, text: str) -> list[TermMatch]:
        """Every match, overlapping or not."""
        visible = spelling.without_codes(text)
        letters = _letters(visible)
        lengths, entries = self._lengths, self._entries
        spans = [
            (start, start + length)
            for start, char in enumerate(letters)
            for opening in {char, letters[start : start + 2]}
            if opening in lengths
            for length in lengths[opening]
            if start + length <= len(letters) and letters[start : start + length] in entries
        ]
        if not spans:
            return []
        inside = {
            at for word in words(visible, self._language) for at in range(word[1] + 1, word[2])
        }
        found = []
        for start, end in sorted(spans):
            for entry, following in entries[letters[start:end]] if start not in inside else ():
                ending = following and following.match(letters, end)
                fits = ending if following else end not in inside
                if fits and _case_fits(text[start:end], entry):
                    stop = ending.end() if ending else end
                    found.append(literal_match(start, stop, entry, text[start:stop]))
                    break
        return found


def _case_fits(text: str, entry: Entry) -> bool:
    strict = entry.case_sensitive or (entry.source.isascii() and spelling.is_acronym(entry.source))
    return not strict or spelling.same_case(text, entry.source)
