"""Scores for the use of terms: from a reference's term tags, or from a source and a glossary."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from marianwrap.evaluation import moses, wmt21
from marianwrap.formats.wmt import TaggedSegment, TaggedTerm
from marianwrap.terms.glossary import Glossary, TermMatch
from marianwrap.text.accelerators import take_from_pair
from marianwrap.text.inflection import paradigm
from marianwrap.text.words import fold

Figures = dict[str, float | None]


class TermScores(NamedTuple):
    figures: Figures  # by the names of the fields of Scores
    correct: list[int]  # for each segment, the terms that count towards term_accuracy


def share(outcomes: Sequence[bool]) -> float | None:
    return fmean(outcomes) if outcomes else None


def tagged_accuracy(
    hypotheses: Sequence[str], references: Sequence[TaggedSegment], language: str
) -> TermScores:
    pairs = zip(hypotheses, references, strict=True)
    found = [wmt21.exact_matches(ours, theirs, language) for ours, theirs in pairs]
    terms = sum(len(reference.terms) for reference in references)
    correct = [surface + by_lemma for surface, by_lemma in found]
    figures: Figures = {
        "terms": terms,
        "terms_correct": sum(correct),
        "surface_matches": sum(surface for surface, _ in found),
        "term_accuracy": sum(correct) / terms,
    }
    return TermScores(figures, correct)


def placement(
    hypotheses: Sequence[str], references: Sequence[TaggedSegment], language: str, term_edits: bool
) -> Figures:
    """Window overlap and 1-TERm, on tokenised text."""
    pairs = list(zip(hypotheses, references, strict=True))
    figures: Figures = {
        f"window_{size}": fmean(wmt21.window_overlap(*pair, size, language) for pair in pairs)
        for size in (2, 3)
    }
    if term_edits:
        from marianwrap.evaluation.term_edits import term_edit_rate  # numba is slow to import

        figures["one_minus_term"] = 1 - fmean(term_edit_rate(*pair, language) for pair in pairs)
    return figures


class _Occurrence(NamedTuple):
    match: TermMatch
    expected: str | None  # the reference's form, if the reference uses the term


class GlossaryTerms:
    """The terms recognised in a test set's source, and the forms that its reference gives them."""

    def __init__(self, glossary: Glossary, sources: Sequence[str], references: Sequence[str]):
        self._glossary = glossary
        self._segments: list[list[_Occurrence]] = []
        self.tagged: list[TaggedSegment] = []
        self._sources = sources
        for written in zip(sources, references, strict=True):
            source, reference = take_from_pair(*written, glossary.pair.source)
            matches = [match for match in glossary.find(source) if match.target]
            forms = self._forms(matches, reference)
            # Those that the reference uses come first, and so have first claim on the output.
            paired = sorted(map(_Occurrence, matches, forms), key=lambda o: o.expected is None)
            self._segments.append(paired)
            terms = tuple(TaggedTerm(self.tokenised(form)) for form in forms if form)
            self.tagged.append(TaggedSegment(self.tokenised(reference), terms))

    def tokenised(self, text: str) -> str:
        return " ".join(moses.tokenise(text, self._glossary.pair.target))

    def _forms(self, matches: list[TermMatch], translation: str) -> list[str | None]:
        spans = self._glossary.locate(matches, translation)
        return [span and translation[span[0] : span[1]] for span in spans]

    def _is_plural(self, match: TermMatch, form: str) -> bool:
        forms = paradigm(match.target, self._glossary.pair.target)
        kinds = {kind for text, kind in forms if fold(text) == form}
        return kinds == {"plural"} and form != fold(match.target)

    def score(self, hypotheses: Sequence[str]) -> TermScores:
        correct = []
        used, binding_used, same_form, pasted, plurals = [], [], [], [], []
        for occurrences, source, output in zip(
            self._segments, self._sources, hypotheses, strict=True
        ):
            _, hypothesis = take_from_pair(source, output, self._glossary.pair.source)
            forms = self._forms([match for match, _ in occurrences], hypothesis)
            correct.append(0)
            for (match, expected), form in zip(occurrences, forms, strict=True):
                used.append(form is not None)
                if match.binding:
                    binding_used.append(form is not None)
                if expected is not None:
                    correct[-1] += form is not None
                    same_form.append(fold(form or "") == fold(expected))
                    pasted.append(fold(match.target) == fold(expected))
                    if self._is_plural(match, fold(expected)):
                        plurals.append(same_form[-1])
        figures: Figures = {
            "terms": len(same_form),
            "terms_correct": sum(correct),
            "term_accuracy": sum(correct) / len(same_form) if same_form else None,
            "terms_recognised": len(used),
            "term_coverage": share(used),
            "binding_coverage": share(binding_used),
            "form_accuracy": share(same_form),
            "dictionary_form_accuracy": share(pasted),
            "plurals": len(plurals),
            "plural_accuracy": share(plurals),
        }
        return TermScores(figures, correct)
