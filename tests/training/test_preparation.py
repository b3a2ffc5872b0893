from collections import Counter

from marianwrap.alignment.tokens import tokens
from marianwrap.formats.units import Unit
from marianwrap.marian.configs import Corpus
from marianwrap.models.folder import Model
from marianwrap.text.languages import Pair
from marianwrap.text.masking import MASK
from marianwrap.training.augmentation import Augmenter, Example, Rates
from marianwrap.training.cleaning import Limits, clean
from marianwrap.training.encoding import write_corpus
from marianwrap.training.examples import examples
from marianwrap.training.pairs import AlignedPair
from marianwrap.translation.annotation import Hint

EN_FR = Pair("en", "fr")


def aligned(source, target):
    cut = tokens(source, "en"), tokens(target, "fr")
    return AlignedPair(*cut, [(i, i) for i in range(len(cut[0]))])


HANDS = aligned("Wash the hands.", "Lavez les mains.")
CARDS = aligned("Wash the lessons.", "Lavez les leçons.")


def test_cleaning_masks_splits_and_counts_what_it_drops():
    units = [
        Unit("Saved %s. Try again.", "%s enregistré. Réessayez."),
        Unit("Try again.", "Réessayez."),
        Unit("_Open", "_Ouvrir"),
        Unit("Hello %s", "Bonjour"),
        Unit("123", "123"),
        Unit("Yes", "Oui, et nous en sommes absolument certains depuis toujours"),
        Unit("word " * 200, "mot " * 200),
        Unit("A SECRET {b}.", "Un secret {b}."),
    ]
    dropped = Counter()
    kept = list(clean(units, EN_FR, Limits(), ["First. A secret %d."], dropped))
    assert kept == [
        ("Saved \ue000.", "\ue000 enregistré."),
        ("Try again.", "Réessayez."),
        ("Open", "Ouvrir"),
    ]
    reasons = [
        "duplicate",
        "codes differ",
        "no words",
        "length ratio",
        "too long",
        "in dev or test",
    ]
    assert dropped == Counter(reasons)


def test_content_words_get_their_targets_lemma():
    augmenter = Augmenter([HANDS], EN_FR, Rates(0.0, 0.0, 0.0), seed=1)
    hints = {hint for _ in range(50) for hint in augmenter.annotated(HANDS).hints}
    assert hints == {Hint(0, 4, "laver"), Hint(9, 14, "main")}
    assert augmenter.annotated(aligned("of the", "de la")) is None


def test_a_higher_threshold_annotates_less():
    def annotations(lowest):
        augmenter = Augmenter([HANDS], EN_FR, Rates(lowest, 0.0, 0.0), seed=1)
        return sum(len(augmenter.annotated(HANDS).hints) for _ in range(300))

    assert annotations(0.0) > annotations(0.6) > annotations(1.0) == 300


def test_an_invented_term_is_inflected_like_the_word_it_replaces():
    augmenter = Augmenter([HANDS, CARDS], EN_FR, Rates(0.0, 0.0, 1.0), seed=1)
    copies = [augmenter.annotated(HANDS) for _ in range(50)]
    found = {(c.pair.target[2], hint.lemma) for c in copies for hint in c.hints if hint.start}
    assert found == {(" mains", "main"), (" leçons", "leçon")}


def test_made_up_names_stand_alike_on_both_sides():
    augmenter = Augmenter([HANDS], EN_FR, Rates(0.6, 0.0, 0.0), seed=1)
    for _ in range(30):
        source, target, _ = augmenter.with_names(aligned("Wash 5 hands.", "Lavez 5 mains."))
        assert source[1] == target[1]
        assert source[0] == target[0] or source[2] == target[2]


def test_every_plain_pair_is_kept_beside_its_annotated_copy(monkeypatch):
    monkeypatch.setattr("marianwrap.training.examples._NAME_SHARE", 0)
    augmenter = Augmenter([HANDS], EN_FR, Rates(0.6, 0.0, 0.0), seed=1)
    mixed = list(examples(lambda: [HANDS, CARDS], augmenter, 1, annotate=True, codes=False))[:4]
    assert [(e.pair, bool(e.hints)) for e in mixed] == [
        (pair, annotated) for pair in (HANDS, CARDS) for annotated in (False, True)
    ]


def test_made_up_codes_stand_on_both_sides_and_keep_the_links():
    augmenter = Augmenter([HANDS], EN_FR, Rates(0.6, 0.0, 0.0), seed=1)
    for _ in range(30):
        source, target, links = augmenter.with_codes(HANDS)
        assert MASK.findall("".join(source)) == MASK.findall("".join(target)) != []
        assert (" the", " les") in [(source[i], target[j]) for i, j in links]


def test_a_terms_translation_is_guided_to_its_lemma(toy_model, tmp_path):
    example = Example(aligned("Open the file.", "Ouvrez la carte."), (Hint(9, 13, "carte"),))
    corpus = Corpus.at(tmp_path / "train")
    write_corpus(corpus, [example], Model.open(toy_model))
    source, target, links = (path.read_text(encoding="utf-8").split() for path in corpus)
    assert "".join(source).replace("▁|", "|") == "▁Open▁the▁file|s▁carte|t."
    assert f"{source.index('▁carte▁|t')}-{target.index('▁carte')}" in links
