"""From translation units to masked sentence pairs that are fit to train on."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from marianwrap.formats.units import Unit
from marianwrap.text.accelerators import take_accelerator, take_from_pair
from marianwrap.text.languages import Pair
from marianwrap.text.masking import mask, mask_like, unmask
from marianwrap.text.sentences import sentence_ends
from marianwrap.text.subwords import MASKS
from marianwrap.text.words import is_unspaced


@dataclass(frozen=True)
class Limits:
    max_characters: int = 600
    max_ratio: float = 3.0


def clean(
    units: Iterable[Unit],
    pair: Pair,
    limits: Limits,
    held_out: Iterable[str] = (),
    dropped: Counter[str] | None = None,
) -> Iterator[tuple[str, str]]:
    """Yield each usable pair once, and count the others by reason in `dropped`.

    No sentence of a `held_out` source gets through, whatever its case or codes.
    """
    dropped = Counter() if dropped is None else dropped
    banned = {
        mask(sentence).text.lower()
        for text in (take_accelerator(text, pair.source).text for text in held_out)
        for sentence in (text.strip(), *_sentences(text, pair.source))
    }
    seen: set[int] = set()
    for unit in units:
        for source, target in _sentence_pairs(unit, pair):
            masked = mask(source)
            translation = mask_like(target, masked)
            if translation is None:
                dropped["codes differ"] += 1
            elif fault := _fault(masked.text, translation, len(masked.codes), pair, limits):
                dropped[fault] += 1
            elif masked.text.lower() in banned:
                dropped["in dev or test"] += 1
            elif (key := hash((masked.text, translation))) in seen:
                dropped["duplicate"] += 1
            else:
                seen.add(key)
                yield masked.text, translation


def _sentence_pairs(unit: Unit, pair: Pair) -> Iterable[tuple[str, str]]:
    """The translator sees one sentence at a time, so train that way where the counts agree."""
    source, target = take_from_pair(unit.source, unit.target, pair.source)
    sources = _sentences(source, pair.source)
    if len(sources) > 1 and len(targets := _sentences(target, pair.target)) == len(sources):
        return zip(sources, targets, strict=True)
    return [(source.strip(), target.strip())]


def _sentences(text: str, language: str) -> list[str]:
    masked = mask(text)
    ends = [0, *sentence_ends(masked.text, language), len(masked.text)]
    return [unmask(masked.text[start:end], masked).strip() for start, end in pairwise(ends)]


def _fault(source: str, target: str, codes: int, pair: Pair, limits: Limits) -> str | None:
    if not (any(map(str.isalpha, source)) and any(map(str.isalpha, target))):
        return "no words"
    if max(len(source), len(target)) > limits.max_characters or codes > MASKS:
        return "too long"
    # A character of an unspaced script says as much as two or three letters.
    short, long = sorted(
        len(text) * (2.5 if is_unspaced(language) else 1) + 8
        for text, language in zip((source, target), pair, strict=True)
    )
    return "length ratio" if long > limits.max_ratio * short else None
