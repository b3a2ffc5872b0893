import pytest

from marianwrap.errors import InputError
from marianwrap.formats.units import Entry, Unit
from marianwrap.terms.cleaning import clean
from marianwrap.terms.sampling import sample


def entry(source, *targets):
    return Entry(source, targets)


# Table 2 of Bergmanis and Pinnis (2021).
@pytest.mark.parametrize(
    ("source", "target", "name"),
    [
        ("shortness of breath", "essoufflé (e)", "characters"),
        ("Do the Five", '"5 gestes" "barrière" ""', "characters"),
        ("Coronavirus (COVID-19)", "coronavirus (COVID-19)", "characters"),
        ("CDC", "центры по контролю и профилактике заболеваний США (CDC)", "characters"),
        ("active cases", "активные случаи [заболевания]", "characters"),
        ("contagious", "заразный: передающийся при контакте", "characters"),
        ("Lions Clubs International", "Lions Clubs", "contained"),
        ("VIII. hlavový nerv", "Nervus vestibulocochlearis", "characters"),
        ("Eli Lilly", "Eli Lilly and Company", "contained"),
    ],
)
def test_the_papers_examples_are_dropped(source, target, name):
    entries, [dropped] = clean([entry(source, target)], "en-fr")
    assert entries == []
    assert dropped[:3] == (source, target, name)
    assert dropped.reason


def test_real_terms_stay():
    entries = [
        entry("incubation period", "période d’incubation"),
        entry("school", "e\u0301cole"),
        entry("language", "भाषा"),
        entry("COVID-19", "COVID-19"),
        entry("vaccine", "vaccin"),
        Entry("C++", ("C++",), do_not_translate=True),
        Entry("library", (), forbidden=("librairie",)),
    ]
    assert clean(entries, "en-fr") == (entries, [])


def test_one_bad_equivalent_leaves_the_others_and_filters_are_optional():
    entries = [entry("breathless", "essoufflé (e)", "essoufflé")]
    assert clean(entries, "en-fr").entries == [entry("breathless", "essoufflé")]
    assert clean(entries, "en-fr", filters=()).entries == entries


def test_idf_drops_common_terms_in_all_their_forms():
    corpus = [Unit("It spreads.", "x")] * 10 + [Unit("A fever.", "x")] + [Unit("No.", "x")] * 189
    entries = [entry(source, "y") for source in ("spread", "spreads", "fever", "unseen")]
    kept, dropped = clean(entries, "en-fr", min_idf=5, corpus=corpus)
    assert [e.source for e in kept] == ["fever", "unseen"]
    assert [d.reason for d in dropped] == ["IDF 3.00 is under 5"] * 2


def test_selection():
    nouns = [("outbreak", "épidémie"), ("fever", "fièvre"), ("cough", "toux"), ("flu", "grippe")]
    corpus = [Unit(f"{a} and {b}", f"{x} et {y}") for a, x in nouns for b, y in nouns] * 10
    entries = [entry("outbreak", "apparition de maladie"), entry("outbreak", "épidémie")]
    first = clean(entries, "en-fr", select="first")
    assert first.entries == [entry("outbreak", "apparition de maladie")]
    assert first.dropped[0].filter == "selection"
    aligned = clean(entries, "en-fr", select="alignment", corpus=corpus, threads=1)
    assert aligned.entries == [entry("outbreak", "épidémie")]


@pytest.mark.parametrize(
    "options", [{"min_idf": 5}, {"select": "alignment"}, {"select": "x"}, {"filters": ["x"]}]
)
def test_bad_options(options):
    with pytest.raises(InputError):
        clean([entry("a", "b")], "en-fr", **options)


def test_a_sample_reaches_the_whole_corpus():
    kept = sample((Unit(str(n), "") for n in range(1000)), 50)
    assert len(set(kept)) == 50
    assert max(int(unit.source) for unit in kept) > 500
