"""Scores files of plain text or WMT SGML."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path

from marianwrap.errors import InputError
from marianwrap.evaluation.scores import Evaluator, Scores, Test
from marianwrap.formats import wmt
from marianwrap.formats.plain import read_lines
from marianwrap.terms.glossary import Glossary
from marianwrap.text.dictionary import look_up
from marianwrap.text.languages import Pair
from marianwrap.text.words import words

_log = logging.getLogger(__name__)

_MOST_WORDS = 0.6
_KANA, _HAN = re.compile("[\u3041-\u30ff]"), re.compile("[\u4e00-\u9fff]")


def evaluate_files(
    hypotheses: Sequence[Path],
    reference: Path,
    *,
    source: Path | None = None,
    terms: Sequence[Path] = (),
    pair: Pair | None = None,
    test: Test | None = "bootstrap",
    term_edits: bool = True,
) -> list[Scores]:
    """With a `test`, each file after the first is compared with the first."""
    if terms and source is None:
        raise InputError("--terms needs --source, the text in which to recognise them")
    lines = list(read_lines(reference))
    tagged = list(wmt.parse_sgml(lines, reference)) if wmt.is_sgml(lines) else []
    references = tagged or lines
    if not references:
        raise InputError(f"{reference}: is empty")

    def read(path: Path) -> list[str]:
        texts = list(read_lines(path))
        if wmt.is_sgml(texts):
            texts = _in_order(list(wmt.parse_sgml(texts, path)), tagged)
        if len(texts) != len(references):
            raise InputError(
                f"{path}: has {len(texts):,} segments, but {reference} has {len(references):,}"
            )
        return texts

    outputs = [read(path) for path in hypotheses]
    sources = read(source) if source else None
    language = pair.target if pair else (tagged and wmt.target_language(lines)) or _script(lines)
    glossary = None
    if terms and sources:
        if pair is None:
            targets = [segment.text for segment in tagged] or lines
            pair = Pair(_language_of(sources, source), language or _language_of(targets, reference))
            _log.warning("taking the languages to be %s; give --pair if they are not", pair)
        glossary, language = Glossary.load(terms, pair), pair.target
    evaluator = Evaluator(references, language or "und", sources, glossary, term_edits=term_edits)
    return evaluator.compare(outputs, test) if test else list(map(evaluator.score, outputs))


def _in_order(segments: list[wmt.TaggedSegment], reference: list[wmt.TaggedSegment]) -> list[str]:
    """In the reference's order if both have the same segment ids, else as they stand."""
    texts = {(segment.document, segment.id): segment.text for segment in segments}
    keys = [(segment.document, segment.id) for segment in reference]
    if len(texts) == len(segments) and texts.keys() == set(keys):
        return [texts[key] for key in keys]
    return [segment.text for segment in segments]


def _script(texts: list[str]) -> str | None:
    """Japanese or Chinese, which BLEU must not split at spaces, if most segments look so."""
    for language, letters in (("ja", _KANA), ("zh", _HAN)):
        if sum(letters.search(text) is not None for text in texts) > len(texts) / 2:
            return language
    return None


def _language_of(texts: list[str], path: Path | None) -> str:
    """Which of the languages with inflection rules has most of the words, if one clearly does."""
    if language := _script(texts):
        return language
    sample = [
        word.text for text in texts[:200] for word in words(text, "und") if word.text.isalpha()
    ]
    for candidates in (("en", "fr"), ("ru", "cs", "de")):  # the slow dictionaries only if need be
        known = {code: sum(bool(look_up(word, code)) for word in sample) for code in candidates}
        best = max(known, key=known.__getitem__)
        if known[best] > _MOST_WORDS * len(sample):
            return best
    raise InputError(f"{path}: cannot tell its language; give --pair, such as en-fr")
