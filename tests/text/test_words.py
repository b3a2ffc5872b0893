import pytest
from hypothesis import given
from hypothesis import strategies as st

from marianwrap.text import japanese
from marianwrap.text.morphology import has_stemmer, lemma, stem
from marianwrap.text.words import fold, words


def texts(text, language):
    return [word.text for word in words(text, language)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("l'école, 3 fois", ["l", "école", "3", "fois"]),
        ("e\u0301cole \ue000ouverte", ["e\u0301cole", "ouverte"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("…", []),
    ],
)
def test_words(text, expected):
    assert texts(text, "fr") == expected


@given(
    st.text("aé \u0301_.'\0ファイルを開く東京1", max_size=30), st.sampled_from(["en", "ja", "zh"])
)
def test_offsets_are_exact_and_ordered(text, language):
    done = 0
    for word, start, end in words(text, language):
        assert done <= start < end
        assert text[start:end] == word
        done = end


@pytest.mark.skipif(not japanese.available(), reason="needs the japanese extra")
def test_japanese_is_segmented():
    assert texts("設定ファイルを保存", "ja") == ["設定", "ファイル", "を", "保存"]
    assert lemma("開か", "ja") == "開く"


def test_japanese_without_a_segmenter(monkeypatch):
    monkeypatch.setattr(japanese, "available", lambda: False)
    assert texts("HTMLファイルを保存", "ja") == ["HTML", "ファイル", "を", "保", "存"]


def test_fold():
    assert fold("Œuvre ЁЛКА Ａ e\u0301") == "oeuvre елка a é"


@pytest.mark.parametrize(
    ("word", "language", "expected"),
    [
        ("Fichiers", "fr-CA", "fichier"),
        ("children", "en", "child"),
        ("AIDS", "en", "AIDS"),
        ("Zorglubs", "fr", "Zorglubs"),
        ("oken", "cs", "okno"),
        ("words", "xx", "words"),
    ],
)
def test_lemma(word, language, expected):
    assert lemma(word, language) == expected


def test_stem():
    assert stem("Souborech", "cs") == "soubor"
    assert not has_stemmer("lv")
    assert stem("Faili", "lv") == "faili"
