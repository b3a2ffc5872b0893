import pytest
import sacrebleu

from marianwrap.errors import InputError
from marianwrap.evaluation import term_scores
from marianwrap.evaluation.scores import Evaluator, evaluate
from marianwrap.formats.wmt import TaggedSegment, TaggedTerm, read_sgml
from marianwrap.terms.glossary import Glossary

SOURCES = ["Open the files now.", "Close the file now.", "Rename the file now."]
REFERENCES = ["Ouvrez les fichiers ici.", "Fermez le fichier ici.", "Renommez-le ici."]
OUTPUT = ["Ouvrez le fichier ici.", "Fermez le dossier ici.", "Renommez le fichier ici."]
GLOSSARY = Glossary.from_pairs([("file", "fichier")], "en-fr")


def test_the_general_metrics_are_sacrebleus():
    scores = evaluate(OUTPUT, REFERENCES, "fr")
    assert scores.bleu == sacrebleu.corpus_bleu(OUTPUT, [REFERENCES]).score
    assert scores.chrf == sacrebleu.corpus_chrf(OUTPUT, [REFERENCES]).score
    assert scores.ter == sacrebleu.corpus_ter(OUTPUT, [REFERENCES]).score
    assert "tok:13a" in scores.signature
    assert "term_accuracy" not in scores.to_dict()


def test_japanese_is_scored_by_characters():
    assert evaluate(["ファイルを開きます"], ["ファイルを開く"], "ja").bleu > 50


def test_terms_from_a_glossary():
    scores = evaluate(OUTPUT, REFERENCES, "fr", SOURCES, GLOSSARY)
    assert (scores.terms, scores.term_accuracy) == (2, 0.5)
    assert (scores.terms_recognised, scores.term_coverage) == (3, 2 / 3)
    assert (scores.form_accuracy, scores.dictionary_form_accuracy) == (0, 0.5)
    assert (scores.plurals, scores.plural_accuracy) == (1, 0)
    perfect = evaluate(REFERENCES, REFERENCES, "fr", SOURCES, GLOSSARY)
    assert (perfect.term_accuracy, perfect.one_minus_term, perfect.window_2) == (1, 1, 2 / 3)


def test_raw_output_against_tokenised_references():
    references = [TaggedSegment("l' épidémie , elle , recule .", (TaggedTerm("épidémie"),))]
    scores = evaluate(["L’épidémie, elle, recule."], references, "fr", term_edits=False)
    assert (round(scores.bleu), scores.term_accuracy, scores.one_minus_term) == (100, 1, None)


@pytest.mark.parametrize("test", ["bootstrap", "randomisation"])
def test_significance(test):
    evaluator = Evaluator(REFERENCES * 10, "fr", SOURCES * 10, GLOSSARY, term_edits=False)
    first, same, better = evaluator.compare([OUTPUT * 10, OUTPUT * 10, REFERENCES * 10], test)
    assert first.p_values is None
    assert same.p_values == {"bleu": 1, "chrf": 1, "ter": 1, "term_accuracy": 1}
    assert max(better.p_values.values()) < 0.01


def test_lengths_must_agree():
    with pytest.raises(InputError, match="2 segments and the reference has 3"):
        evaluate(OUTPUT[:2], REFERENCES, "fr")


def test_the_official_sample_scores_as_published(shared):
    references = read_sgml(shared / "data/wmt21-term/dev.en-fr.fr.sgm")
    output = [s.text for s in read_sgml(shared / "data/wmt21-term/en-fr.dev.txt.truecased.sgm")]
    bleu = sacrebleu.corpus_bleu(output, [[segment.text for segment in references]], force=True)
    assert bleu.score == pytest.approx(45.33867641150976)
    figures = term_scores.tagged_accuracy(output, references, "fr").figures
    figures |= term_scores.placement(output, references, "fr", term_edits=True)
    assert (figures["surface_matches"], figures["terms"]) == (759, 901)
    published = {"term_accuracy": 0.85905, "window_2": 0.29694, "window_3": 0.29071}
    for name, value in (published | {"one_minus_term": 0.59763}).items():
        assert figures[name] == pytest.approx(value, abs=0.002)


def test_an_accelerator_inside_a_term_does_not_hide_it():
    scores = evaluate(
        ["Ouvrir le fi_chier"], ["Ouvrir le _fichier"], "fr", ["_Open file"], GLOSSARY
    )
    assert (scores.terms, scores.term_accuracy) == (1, 1)
