"""How a segment differs from its match's source, and which stored words each difference touches."""

import re
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Indel

from marianwrap.alignment.lexicon import Lexicon
from marianwrap.alignment.tokens import tokens
from marianwrap.memory.scores import Match
from marianwrap.text.accelerators import take_from_pair
from marianwrap.text.languages import Pair, base_language
from marianwrap.text.masking import MASK, Masked, mask, mask_index, mask_like
from marianwrap.text.words import is_unspaced
from marianwrap.translation.annotation import MatchWord
from marianwrap.translation.drafts import Cell, Draft

_ENDING = re.compile(r"(?<![\s.:…。：!！])\s*([.:…。：!！]*)$")
_HALF_WIDTH = str.maketrans("。：！", ".:!")
_SLIGHT = {"-", "a", "an", "the"}  # one of these more or less changes nothing in a translation
_FULL_WIDTH = {".": "。", ":": "：", "!": "！"}


class Change(NamedTuple):
    """Tokens of the match's source that give way to the text from `start` to `end`."""

    old: list[str]
    new: list[str]
    start: int
    end: int
    mark: int  # stands among the origins of the stored words that translate `old`

    @property
    def text(self) -> str:
        return "".join(self.new).strip()


class Difference(NamedTuple):
    """The stored target as a draft for the new segment, and what is still to change in it."""

    draft: Draft
    changes: list[Change]

    def match_words(self) -> tuple[MatchWord, ...]:
        """The stored target, for a model that was trained to read one."""
        words, origin = [], 0
        for cell in self.draft:
            stale = min(cell.origins, default=0) < 0
            origin = origin if stale else max(cell.origins, default=origin)
            words.append(MatchWord(cell.text, None if stale else origin))
        return tuple(words)


def compare(segment: Masked, match: Match, lexicon: Lexicon, pair: Pair) -> Difference | None:
    """None if the match cannot be repaired, as when its two sides have different codes."""
    source, target = take_from_pair(match.source.strip(), match.target.strip(), pair.source)
    old = mask(source)
    stored = mask_like(target, old)
    if not stored:
        return None
    (old_text, old_ending), (new_text, new_ending) = _body(old.text), _body(segment.text)
    body, _ = _body(stored)
    same_ending = old_ending == new_ending
    ending = stored[len(body) :] if same_ending else _written(new_ending, pair.target)
    olds, news = tokens(old_text, pair.source), tokens(new_text, pair.source)
    words = tokens(_recased(body, old_text, new_text), pair.target)
    if not (olds and news and words):
        return None
    ends = [0, *accumulate(map(len, news))]
    origins: dict[int, int] = {}
    masks: dict[str, str] = {}
    changes: list[Change] = []
    same_case = new_text.isupper() == old_text.isupper()
    for equal, (i, i_end), (j, j_end) in _runs(
        _keys(olds, old, same_case), _keys(news, segment, same_case)
    ):
        if equal:
            for was, now in zip(range(i, i_end), range(j, j_end), strict=True):
                origins[was] = ends[now + 1] - 1
                if MASK.search(olds[was]):
                    masks[olds[was].strip()] = news[now].strip()
        elif {word.strip().lower() for word in olds[i:i_end] + news[j:j_end]} <= _SLIGHT and (
            i == i_end or j == j_end
        ):
            origins.update(dict.fromkeys(range(i, i_end), ends[j]))
        else:
            mark = -2 - len(changes)
            changes.append(Change(olds[i:i_end], news[j:j_end], ends[j], ends[j_end], mark))
            origins.update(dict.fromkeys(range(i, i_end), mark))
    if not changes and sum(map(_is_word, olds)) != sum(map(_is_word, news)):
        return None  # the words differ, and repeating the stored target is no repair
    linked: list[set[int]] = [set() for _ in words]
    for i, j in lexicon.align(olds, words):
        linked[j].add(origins[i])
    draft = [
        # A code that is gone holds its place as a star, until its change replaces it.
        Cell(MASK.sub(lambda found: masks.get(found[0], "*"), word), frozenset(own))
        for word, own in zip(words, linked, strict=True)
    ]
    draft += [Cell(sign, frozenset({len(new_text)})) for sign in tokens(ending, pair.target)]
    return Difference(draft, changes)


def _is_word(token: str) -> bool:
    return token.strip().isalnum()


def _body(text: str) -> tuple[str, str]:
    """Split off the final punctuation. A question mark changes the meaning, and so is not that."""
    found = _ENDING.search(text)
    return (text[: found.start()], found[1].translate(_HALF_WIDTH)) if found else (text, "")


def _written(ending: str, language: str) -> str:
    if is_unspaced(language):
        return _FULL_WIDTH.get(ending, ending)
    return "\u00a0" * (base_language(language) == "fr" and ending[:1] in (":", "!")) + ending


def _recased(target: str, old: str, new: str) -> str:
    if old.isupper() != new.isupper() and len(new) > 4:
        return (
            target.upper() if new.isupper() else target.capitalize() if target.isupper() else target
        )
    if new[:1].isupper() and old[:1].islower():
        return target[:1].upper() + target[1:]
    if new[:1].islower() and old[:1].isupper() and target[1:2].islower():
        return target[:1].lower() + target[1:]
    return target


def _keys(words: list[str], masked: Masked, keep_acronyms: bool) -> list[str]:
    """Tokens are equal whatever their case, save that "US" is not "us". So are codes of a kind."""
    keys = []
    for word in map(str.strip, words):
        if MASK.match(word):
            keys.append(f"<{masked.codes[mask_index(word)].kind}>")
        else:
            keys.append(
                word if keep_acronyms and word.isupper() and len(word) > 1 else word.lower()
            )
    return keys


def _runs(old: list[str], new: list[str]) -> list[tuple[bool, tuple[int, int], tuple[int, int]]]:
    """Stretches that are equal or not, by turns."""
    runs: list[tuple[bool, tuple[int, int], tuple[int, int]]] = []
    for step in Indel.opcodes(old, new):
        equal, i, j = step.tag == "equal", step.src_start, step.dest_start
        if runs and not equal:
            # One short word between two changes belongs with them: "name of file".
            lone = len(runs) > 1 and runs[-1][0] and runs[-1][1][1] - runs[-1][1][0] == 1
            if lone and len(old[runs[-1][1][0]]) <= 2 and old[runs[-1][1][0]] not in ",;:()\"'":
                runs.pop()
            if not runs[-1][0]:
                _, (i, _), (j, _) = runs.pop()
        runs.append((equal, (i, step.src_end), (j, step.dest_end)))
    return runs
