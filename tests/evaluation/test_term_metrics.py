import pytest

from marianwrap.evaluation import moses, wmt21
from marianwrap.evaluation.term_edits import edit_rate
from marianwrap.formats.wmt import TaggedSegment, TaggedTerm


@pytest.mark.parametrize(
    ("hypothesis", "doubled", "edits"),
    [
        ("a x c", 1, 2),
        ("a c", 1, 2),
        ("a x b c", 1, 2),
        ("a b x c", 1, 1),
        ("b c", 0, 1),
        ("x b c", 0, 2),
        ("c a b", 1, 1),
        ("", 1, 3),
        ("a b c", 1, 0),
    ],
)
def test_term_edit_rate(hypothesis, doubled, edits):
    assert edit_rate(hypothesis.split(), ["a", "b", "c"], {doubled}) == edits / 3


def test_each_occurrence_counts_once_and_lemmas_come_second():
    terms = (TaggedTerm("toux"), TaggedTerm("toux"), TaggedTerm("masque"))
    reference = TaggedSegment("toux toux masque", terms)
    assert wmt21.exact_matches("toux et masques", reference, "fr") == (1, 1)


def test_window_overlap_skips_punctuation():
    reference = TaggedSegment("a b , T c d", (TaggedTerm("T"),))
    assert wmt21.window_overlap("a x T . c d", reference, 2, "fr") == 0.75
    assert wmt21.window_overlap("a b c d", reference, 2, "fr") == 0


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("fr", "L’un (3,5 %), avez-vous mal ?", "L' un ( 3,5 % ) , avez-vous mal ?"),
        ("en", "Don't go to the U.S. Stay.", "Don 't go to the U.S. Stay ."),
    ],
)
def test_tokenise(language, text, expected):
    assert moses.tokenise(text, language) == expected.split()


def test_truecase():
    truecase = moses.Truecaser(["à Paris"], "fr")
    assert truecase(["Paris", "dort", ".", "Nous", "Aussi"]) == "Paris dort . nous Aussi"
