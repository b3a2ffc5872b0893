import pytest
import sacrebleu

from marianwrap import InputError, Memory
from marianwrap.evaluation.tuning import tune
from marianwrap.formats.units import Unit
from marianwrap.memory.policies import Policy, merge

SOURCES = [
    "Save the current file right now!",
    "Disable the proxy server for %s",
    "Close this window",
    "Something that is quite new",
]
REFERENCES = [
    "Enregistrer le fichier actuel tout de suite",
    "Désactiver le serveur mandataire pour %s",
    "Fermer cette fenêtre -ci",
    "Quelque chose de tout nouveau",
]
OUTPUTS = ["Sauver le dossier actuel tout de suite", REFERENCES[1], "Clore", REFERENCES[3]]


@pytest.fixture(scope="module")
def memory():
    memory = Memory(None, "en-fr")
    memory.add(
        [
            Unit("Save the current file right now", REFERENCES[0]),
            Unit("Enable the proxy server for %d", "Activer le proxy pour %d"),
            Unit(SOURCES[2], REFERENCES[2]),
        ]
    )
    return memory


def test_each_point_is_the_bleu_of_that_merge(memory):
    result = tune([memory], SOURCES, REFERENCES, OUTPUTS)["all"]
    assert result.baseline == pytest.approx(sacrebleu.corpus_bleu(OUTPUTS, [REFERENCES]).score)
    for curve in result.curves.values():
        for score, threshold, bleu, _ in curve[::3]:
            merged = merge([memory], SOURCES, OUTPUTS, Policy("threshold", score, threshold))
            assert bleu == pytest.approx(sacrebleu.corpus_bleu(merged, [REFERENCES]).score)
    assert result.best == ("edit", 0.96, pytest.approx(100), 2)
    assert repr(result.policy) == "Policy('threshold', 'edit', 0.96)"


def test_subsets_are_tuned_apart(memory):
    names = ["TEXT", "ITEM", "ITEM", ""]
    results = tune([memory], SOURCES, REFERENCES, OUTPUTS, subsets=names, scores=["edit"])
    summary = {name: (result.segments, result.best.threshold) for name, result in results.items()}
    assert summary == {"all": (4, 0.96), "TEXT": (1, 0.96), "ITEM": (2, 1.0)}


def test_japanese_is_scored_by_character():
    memory = Memory(None, "en-ja")
    result = tune([memory], ["Open"], ["ファイルを開く"], ["ファイルを開け"], scores=["edit"])
    assert result["all"].baseline > 50


def test_bad_input(memory):
    with pytest.raises(InputError, match="4 sources but 3 outputs"):
        tune([memory], SOURCES, REFERENCES, OUTPUTS[1:])
    with pytest.raises(InputError, match="no segments"):
        tune([memory], [], [], [])
    with pytest.raises(InputError, match="not a score"):
        tune([memory], SOURCES, REFERENCES, OUTPUTS, scores=["bleu"])
