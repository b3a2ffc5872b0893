from marianwrap.alignment.lexicon import Lexicon

ALIGNED = [(["red", " Friday"], ["vendredi", " rouge"], [(0, 1), (1, 0)])] * 4


def test_a_saved_lexicon_aligns_by_counts_and_by_spelling(tmp_path):
    Lexicon.learn(ALIGNED).save(tmp_path / "lexicon.tsv")
    lexicon = Lexicon.load(tmp_path / "lexicon.tsv")
    source, target = (
        ["Fridays", " filter", " red", " sky"],
        ["rouge", " filtre", " vendredis", " ciel"],
    )
    assert lexicon.align(source, target) == [(0, 2), (1, 1), (2, 0)]
    assert lexicon.glosses("Friday") == {"vendredi": 0.8}
    assert lexicon.glosses("sky") == {}
