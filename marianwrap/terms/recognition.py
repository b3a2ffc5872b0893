"""Finds a glossary's terms in running text.

All linguistic work is done once for each distinct word or phrase of the input, and remembered.
What is left for each segment is one split and a look-up for each word, whatever the glossary's size.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, compress
from typing import NamedTuple, TypeVar

from marianwrap.formats.units import Entry
from marianwrap.terms import spelling
from marianwrap.terms.match import TermMatch, equivalents, preferred
from marianwrap.text.dictionary import look_up, table
from marianwrap.text.inflection import english, is_verb, kinds, same_lemma, same_stem
from marianwrap.text.languages import Pair, base_language
from marianwrap.text.morphology import has_stemmer, stem
from marianwrap.text.words import fold

_REMEMBERED = 300_000  # words, and phrases
_EXACT, _LEMMA, _STEM = range(3)
# A word is part of a file name, a path, an option or another name after or before these.
_GLUED_AFTER = re.compile(r"(?:[\w*][.\\@]|(?<![\w-])--?|(?:(?<!\w)|/\w{3})/)\Z")
_GLUED_BEFORE = re.compile(r"[.\\][a-z\d]|\+\+|#(?![\w#])|['’]t\b")
_PLAIN_JOINTS = frozenset({" ", "", ", ", ". ", ": ", ":", "?", " (", ") ", ")", "...", "; "})

_Value = TypeVar("_Value")


class _Memo(dict[str, _Value]):
    """A cache whose hits run no Python code."""

    def __init__(self, compute: Callable[[str], _Value]) -> None:
        self._compute = compute

    def __missing__(self, key: str) -> _Value:
        if len(self) > _REMEMBERED:
            self.clear()
        value = self[key] = self._compute(key)
        return value


class _Hit(NamedTuple):
    """An entry that some words stand for, if `before` and `after` are around them ("C++")."""

    entry: Entry
    target: str
    binding: bool
    inflection: str
    before: str
    after: str
    shouting_only: bool  # "US" is the entry "us" only in a text all in capitals


class _Word(NamedTuple):
    """A word of the text that is a form of some word of the glossary."""

    bases: dict[str, int]  # those words, folded, and how each matches
    hits: tuple[_Hit, ...]  # for the word on its own
    openings: tuple[str, ...]  # the bases that start a longer term


class Recogniser:
    """For languages that put spaces between words."""

    def __init__(self, entries: Iterable[Entry], pair: Pair) -> None:
        self._language = base_language(pair.source)
        self._target_language = pair.target
        self._inflects = has_stemmer(self._language)
        self._entries: dict[str, list[tuple[int, Entry]]] = defaultdict(list)
        self._prefixes: set[str] = set()
        self._symbols: dict[str, Entry] = {}
        vocabulary: dict[str, str] = {}
        for rank, entry in enumerate(entries):
            words = spelling.split(entry.source)[1::2]
            if not words:
                self._symbols.setdefault(entry.source.strip(), entry)
                continue
            folded = list(map(fold, words))
            vocabulary.update(zip(folded, words, strict=True))
            *prefixes, key = accumulate(folded, "{} {}".format)
            self._prefixes.update(prefixes)
            self._entries[key].append((rank, entry))
        self._vocabulary = vocabulary
        self._relatives: dict[str, list[str]] = defaultdict(list)
        for base, word in vocabulary.items() if self._inflects else ():
            keys = self._keys(word)
            if self._language == "en" and base in english.IRREGULAR:
                keys.add(english.IRREGULAR[base])
            for key in keys:
                self._relatives[key].append(base)
        self._words = _Memo(self._read_word)
        self._phrases = _Memo(self._read_phrase)

    def find(self, text: str) -> list[TermMatch]:
        visible = spelling.without_codes(text)
        parts = spelling.split(visible)
        words = list(map(self._words.__getitem__, parts[1::2]))
        found: list[TermMatch] = []
        overlapping = False
        if any(words):
            offsets = list(accumulate(map(len, parts)))
            words.append(None)
            prefixes, entries, new = self._prefixes, self._entries, tuple.__new__
            reached = 0
            for first in compress(range(len(words)), words):
                _, hits, keys = words[first]  # type: ignore[misc]
                last = first
                start = offsets[2 * first]
                while True:
                    if hits:
                        end = offsets[2 * last + 1]
                        entry, target, binding, inflection, before, after, shouting_only = hits[0]
                        if (
                            parts[2 * first] in _PLAIN_JOINTS
                            and parts[2 * last + 2] in _PLAIN_JOINTS
                            and not (before or after or shouting_only)
                        ):
                            fields = start, end, entry, target, binding, text[start:end], inflection
                            match = new(TermMatch, fields)
                        else:
                            match = self._in_context(hits, visible, start, end)
                        if match:
                            overlapping = overlapping or match[0] < reached
                            reached = match[1]
                            found.append(match)
                    if not keys or not (following := words[last + 1]):
                        break
                    last += 1
                    keys = [f"{key} {base}" for key in keys for base in following[0]]
                    hits = ()
                    if not entries.keys().isdisjoint(keys):
                        hits = self._phrases[visible[start : offsets[2 * last + 1]]]
                    keys = prefixes.intersection(keys)
        for symbol, entry in self._symbols.items():
            for at in re.finditer(re.escape(symbol), visible):
                overlapping = True
                found.append(literal_match(*at.span(), entry, symbol))
        return longest_first(found) if overlapping else found

    def _in_context(
        self, hits: Sequence[_Hit], text: str, start: int, end: int
    ) -> TermMatch | None:
        for entry, target, binding, inflection, before, after, shouting_only in hits:
            if not (text.endswith(before, 0, start) and text.startswith(after, end)):
                continue
            left, right = start - len(before), end + len(after)
            if (
                (not shouting_only or (text.isupper() and " " in text))
                and not (text[left - 1 : left] != " " and self._glued(text, left))
                and not _GLUED_BEFORE.match(text, right)
                and not self._in_compound(text, left, right)
            ):
                return TermMatch(left, right, entry, target, binding, text[left:right], inflection)
        return None

    @staticmethod
    def _glued(text: str, start: int) -> bool:
        found = _GLUED_AFTER.search(text, max(0, start - 5), start)
        # "here.File" lacks a space, but "a.file" is a name.
        return found is not None and not (found[0][-1] == "." and text[start].isupper())

    def _in_compound(self, text: str, start: int, end: int) -> bool:
        """Whether hyphens tie the term into an option or another word: "mail" in "e-mail"."""
        if text[start - 1 : start] != "-" and text[end : end + 1] != "-":
            return False
        front = re.split(r"[^\w-]", text[max(0, start - 40) : start])[-1]
        back = re.split(r"[^\w-]", text[end : end + 40])[0]
        whole = front + text[start:end] + back
        return whole.startswith("-") or (self._inflects and whole.lower() in table(self._language))

    def _keys(self, word: str) -> set[str]:
        lemma = look_up(word, self._language)
        return {fold(word), stem(word, self._language), fold(lemma or word)}

    def _read_word(self, word: str) -> _Word | None:
        folded = fold(word)
        bases = {folded: _EXACT} if folded in self._vocabulary else {}
        for key in self._keys(word) if self._inflects else ():
            for base in self._relatives.get(key, ()):
                if base not in bases:
                    spelled = self._vocabulary[base]
                    if self._language != "de":
                        spelled = spelled.lower()
                    if same_lemma(word, spelled, self._language):
                        bases[base] = _LEMMA
                    elif same_stem(word, spelled, self._language):
                        bases[base] = _STEM
        if not bases:
            return None
        hits = self._hits(["", word, ""], [bases], bases)
        return _Word(bases, hits, tuple(self._prefixes.intersection(bases)))

    def _read_phrase(self, phrase: str) -> tuple[_Hit, ...]:
        parts = spelling.split(phrase)
        readings = [word.bases for word in map(self._words.__getitem__, parts[1::2]) if word]
        keys = list(readings[0])
        for bases in readings[1:]:
            keys = [f"{key} {base}" for key in keys if key in self._prefixes for base in bases]
        return self._hits(parts, readings, keys)

    def _hits(
        self, parts: list[str], readings: list[dict[str, int]], keys: Iterable[str]
    ) -> tuple[_Hit, ...]:
        """The entries that the words may stand for, the best first."""
        ranked = []
        for key in keys:
            for rank, entry in self._entries.get(key, ()):
                grades = [
                    bases[base] for bases, base in zip(readings, key.split(" "), strict=False)
                ]
                own = spelling.split(unicodedata.normalize("NFC", entry.source.strip()))
                if hit := self._hit(entry, own, parts, grades):
                    recased = not all(map(spelling.same_case, parts[1::2], own[1::2]))
                    around = len(hit.before + hit.after)
                    ranked.append(((-around, max(grades), sum(grades), recased, rank), hit))
        return tuple(hit for _, hit in sorted(ranked))

    def _hit(
        self, entry: Entry, own: list[str], parts: list[str], grades: list[int]
    ) -> _Hit | None:
        for theirs, ours in zip(own[2:-1:2], parts[2:-1:2], strict=True):
            if theirs != ours and spelling.joint(theirs) != spelling.joint(ours):
                return None
        shouting_only = False
        binding = bool(equivalents(entry)) and not entry.soft
        inflection = ""
        for word, base, grade in zip(parts[1::2], own[1::2], grades, strict=True):
            if word == base:
                continue
            if not spelling.same_case(word, base):
                if entry.case_sensitive or self._is_common_word(word, entry):
                    return None
                # "Covid-19" can only be "COVID-19".
                if not any(map(str.isdigit, entry.source)):
                    if not spelling.case_fits(word, base, shouting=True):
                        return None
                    shouting_only |= not spelling.case_fits(word, base, shouting=False)
            if grade != _EXACT:
                change = self._inflection(word, base, entry)
                if change is None:
                    return None
                inflection = change or inflection
                if change in ("participle", "verb") and self._language == "en":
                    binding = binding and self._has_verb(entry)
                elif grade == _STEM:
                    binding = False
        return _Hit(entry, preferred(entry), binding, inflection, own[0], own[-1], shouting_only)

    def _is_common_word(self, word: str, entry: Entry) -> bool:
        """A name that must stay ("Windows") is not the word that it is spelled like."""
        return entry.do_not_translate and word.islower() and word in table(self._language)

    def _has_verb(self, entry: Entry) -> bool:
        return is_verb(preferred(entry), self._target_language)

    def _inflection(self, word: str, base: str, entry: Entry) -> str | None:
        """How `word` differs from `base`, or None if this entry cannot be meant."""
        if entry.do_not_translate and len(word) < len(base):
            return None
        forms = kinds(base if self._language == "de" else base.lower(), self._language)
        ours, theirs = forms.get(fold(word), set()), forms[fold(base)]
        if ours == {"plural"} and "singular" in theirs:
            return "plural"
        if theirs == {"plural"} and ours == {"singular"}:
            return "singular"
        if self._language != "en":
            return "participle" if ours == {"participle"} else ""
        if spelling.is_acronym(base) or entry.do_not_translate:
            return None
        if fold(word).endswith("ing"):
            return "verb"
        # "better" is filed under "good" and "saw" under "see": only a verb has such forms.
        if fold(word).endswith("ed") or "participle" in ours:
            return "participle"
        return "verb" if self._has_verb(entry) and not fold(word).endswith(("er", "est")) else None


def literal_match(start: int, end: int, entry: Entry, text: str) -> TermMatch:
    target = preferred(entry)
    return TermMatch(start, end, entry, target, bool(target) and not entry.soft, text)


def longest_first(matches: list[TermMatch]) -> list[TermMatch]:
    """Of matches that overlap, keep the longest, then the leftmost."""
    taken = bytearray(max(match[1] for match in matches))
    kept = []
    for match in sorted(matches, key=lambda match: match[0] - match[1]):
        start, end = match[:2]
        # A longer match cannot lie strictly inside this one, so the ends tell.
        if not (taken[start] or taken[end - 1]):
            taken[start:end] = b"\1" * (end - start)
            kept.append(match)
    return sorted(kept)
