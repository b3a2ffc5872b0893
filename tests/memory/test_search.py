"""Every score against brute force."""

import math
import random
import re
from collections import Counter
from fractions import Fraction
from functools import cache

import pytest
import sentencepiece
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from marianwrap import InputError, Memory
from marianwrap.formats.units import Unit
from marianwrap.memory import parts
from marianwrap.memory.subwords import SubwordModel

WORD = re.compile(r"[ァ-ヺー]+|[ぁ-ゖ一-鿿]|[^\W_ァ-ヺーぁ-ゖ一-鿿]+")
ALPHABETS = ["ab", "abc d", "aBé b.", "да нет", "日本語のテスト。", "a😀𝒳 \t"]


def memory_of(*batches, **options):
    memory = Memory(None, "en-fr", **options)
    for batch in batches:
        memory.add([Unit(source, f"<{source}>") for source in batch])
    return memory


@cache
def cut(text, score):
    return text if score == "edit" else WORD.findall(text.lower())


def brute_force(sources, query, score, threshold, top):
    """In exact fractions, so that a boundary is a boundary."""
    mine = cut(query, score)
    ranked = []
    for age, source in enumerate(sources):
        theirs = cut(source, score)
        if source == query:
            ranked.append((2, age, 1, source))
        elif mine:
            distance, longer = Levenshtein.distance(mine, theirs), max(len(mine), len(theirs))
            if distance > (1.01 - float(threshold)) * longer:
                continue
            value = 1 - Fraction(distance, longer)
            shown = min(value, Fraction(99, 100)) if score == "words" else value
            if shown >= threshold:
                ranked.append((value, age, shown, source))
    return [(float(shown), source) for _, _, shown, source in sorted(ranked, reverse=True)[:top]]


def check(memory, sources, queries, score, threshold, top):
    found = memory.search(queries, score, float(threshold), top)
    for query, matches in zip(queries, found, strict=True):
        expected = brute_force(sources, query, score, threshold, top)
        assert [(match.score, match.source) for match in matches] == expected, query
        assert all(match.target == f"<{match.source}>" for match in matches)


@st.composite
def small_cases(draw):
    texts = st.text(draw(st.sampled_from(ALPHABETS)), max_size=draw(st.sampled_from([3, 12, 30])))
    sources = draw(st.lists(texts.filter(str.strip), max_size=25, unique=True))
    return sources, draw(st.lists(texts, min_size=1, max_size=6)) + sources[:1]


@pytest.mark.parametrize("score", ["edit", "words"])
@given(case=small_cases(), threshold=st.fractions(0, 1, max_denominator=12), top=st.integers(1, 4))
def test_short_and_non_latin_texts(score, case, threshold, top):
    sources, queries = case
    check(memory_of(sources), sources, queries, score, threshold, top)


def mutated(rng, symbols, alphabet, rate):
    """Edits of one kind, or of all, scattered or in one run: each strains another bound."""
    symbols = list(symbols)
    kinds = rng.choice(["i", "d", "s", "id", "ids"])
    at = rng.choice([None, None, 0, len(symbols) // 2, len(symbols)])
    for _ in range(round(rate * len(symbols))):
        place = rng.randint(0, len(symbols)) if at is None else min(at, len(symbols) - 1)
        kind = rng.choice(kinds)
        symbols[place : place + (kind != "i")] = [] if kind == "d" else [rng.choice(alphabet)]
    return symbols


def families(score, seed, size):
    """Many blocks of sources that come in near copies, with queries near to them."""
    rng = random.Random(seed)
    if score == "edit":
        alphabet, glue, lengths = "abcdefghijklmnopqrstuvwxyzéж語😀", "", [5, 20, 64, 128, 200]
    else:
        alphabet, glue, lengths = [f"w{n // 3 * (n % 3)}" for n in range(900)], " ", [3, 10, 25, 70]
    bases = [rng.choices(alphabet, k=rng.choice(lengths) + rng.randint(-1, 1)) for _ in range(60)]
    bases.append(rng.choices(alphabet, k=900))

    def variants(count):
        rates = rng.choices([0.05, 0.1, 0.2, 0.3, 0.45], k=count)
        return [glue.join(mutated(rng, rng.choice(bases), alphabet, rate)) for rate in rates]

    sources = [source for source in dict.fromkeys(variants(size)) if source]
    return sources, [glue.join(base) for base in bases[-25:]] + variants(10)


@pytest.fixture
def small_parts(monkeypatch):
    monkeypatch.setattr(parts, "MAX_SIZE", 2500)


@pytest.mark.parametrize("score", ["edit", "words"])
def test_many_blocks_and_parts(score, small_parts):
    sources, queries = families(score, seed=1, size=3200)
    memory = memory_of(sources[:2400], sources[2400:-5], sources[-5:])
    for threshold, top in [("0.89", 1), ("0.8", 999), ("0.7", 999), ("0.5", 3), ("0", 1)]:
        check(memory, sources, queries[:: 1 if top > 3 else 3], score, Fraction(threshold), top)


@pytest.mark.parametrize("score", ["edit", "words"])
def test_a_match_is_found_at_exactly_its_own_score(score):
    sources, queries = families(score, seed=2, size=3000)
    memory = memory_of(sources)
    for query, matches in zip(queries, memory.search(queries, score, 0.5, top=60), strict=True):
        for match in matches[1::6]:
            assert match in memory.search([query], score, match.score, top=60)[0]
            assert match not in memory.search([query], score, match.score + 1e-6, top=60)[0]


def test_the_papers_threshold_is_inclusive():
    memory = memory_of(["a" * 100])
    at, below = memory.search(["b" * 11 + "a" * 89, "b" * 12 + "a" * 88])
    assert [match.score for match in at] == [0.89]
    assert below == []


def test_words_overlooks_case_and_punctuation_but_keeps_1_for_equality():
    memory = memory_of(["Open the file.", "ファイルを開く", "हिन्दी में खोजें"])
    queries = ["Open the file.", "OPEN the file", "フォルダーを開く", "हिन्दी में लिखें", "..."]
    found = memory.search(queries, "words", 0.5)
    assert [[match.score for match in row] for row in found] == [[1], [0.99], [0.75], [2 / 3], []]
    assert memory.search(["OPEN the file"], "words", 1) == [[]]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("subwords") / "source.spm"
    path.write_bytes(SubwordModel.train(families("words", 3, 300)[0] + ALPHABETS).model)
    return path


def check_idf(memory, model, unit_sources, queries, threshold, top):
    encode = sentencepiece.SentencePieceProcessor(model_file=str(model)).encode
    sets = {source: set(encode(source)) for source in unit_sources}
    holders = Counter(piece for source in unit_sources for piece in sets[source])

    def weight(pieces):
        return sum(math.log(max(len(unit_sources), 1) / (holders[piece] or 1)) for piece in pieces)

    for query, matches in zip(queries, memory.search(queries, "idf", threshold, top), strict=True):
        own = set(encode(query))
        scores = {s: 2 * weight(own & other) - weight(own | other) for s, other in sets.items()}
        reached = (v for source, v in scores.items() if v >= threshold - 1e-9 or source == query)
        expected = pytest.approx(sorted(reached, reverse=True)[:top], abs=1e-6)
        assert [match.score for match in matches] == expected
        assert [scores[match.source] for match in matches] == expected
        assert query not in sets or matches[0].source == query


@given(case=small_cases(), threshold=st.floats(-20, 8), top=st.integers(1, 4))
def test_idf_on_short_and_non_latin_texts(model, case, threshold, top):
    sources, queries = case
    # Scores of exactly 0 are common here, and float sums cannot place them.
    check_idf(memory_of(sources, subwords=model), model, sources, queries, threshold + 1e-4, top)


def test_idf_over_blocks_parts_and_repeated_sources(model, small_parts):
    sources, queries = families("words", seed=3, size=2000)
    memory = memory_of(sources[:1500], sources[1500:], subwords=model)
    memory.add([Unit(source, "another target") for source in sources[::3]])
    units = sources + sources[::3]
    for threshold, top in [(15, 999), (25, 1), (-30, 3)]:
        check_idf(memory, model, units, queries[::4] + sources[:2], threshold, top)
    for query, matches in zip(queries, memory.search(queries, "idf", 5, top=20), strict=True):
        for match in matches[1::4]:
            assert match in memory.search([query], "idf", match.score, top=20)[0]
            assert match not in memory.search([query], "idf", match.score + 1e-6, top=20)[0]


def test_idf_trains_its_own_subwords_on_japanese():
    sources = [
        f"第{n}四半期の{word}は増加しました" for n in range(9) for word in ("売上高", "利益")
    ]
    memory = memory_of([*sources, "配当予想の修正に関するお知らせ"])
    ((match,),) = memory.search(["配当予想の修正に関するお知らせ。"], "idf", 0)
    assert match.source == "配当予想の修正に関するお知らせ"


def test_an_exact_match_wins_under_idf_whatever_its_score():
    ((match,),) = memory_of(["OK", "OK OK"]).search(["OK"], "idf", 25)
    assert (match.source, match.score) == ("OK", 0)


def test_threads_keep_the_order():
    sources = [f"message number {n} of many" for n in range(1200)]
    found = memory_of(sources).search([f"{source}!" for source in sources] * 3, threads=2)
    assert [matches[0].source for matches in found] == sources * 3


@pytest.mark.parametrize("score", ["edit", "idf", "words"])
def test_odd_queries_each_get_a_result(score):
    queries = ["", " ", "\0", "\ud800", "long " * 30_000]
    assert memory_of(["some text"]).search(queries, score) == [[]] * 5
    assert memory_of().search(["text"], score) == [[]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"score": "bleu"}, "not a score"),
        ({"threshold": 89}, "write 89% as 0.89"),
        ({"score": "idf", "threshold": math.nan}, "must be a number"),
        ({"top": 0}, "at least 1"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        memory_of(["a"]).search(["a"], **options)


def test_a_file_that_is_no_subword_model(tmp_path):
    (tmp_path / "x.spm").write_text("plain text")
    with pytest.raises(InputError, match="not a SentencePiece model"):
        memory_of(["a"], subwords=tmp_path / "x.spm").search(["b"], "idf")
