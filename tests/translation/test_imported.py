"""A model that has seen neither factors nor masks, as an imported one."""

import json
import shutil

import pytest

from marianwrap import Glossary, Translator, run_recipe


@pytest.fixture(scope="module")
def unmasked(toy_plain_model, tmp_path_factory):
    folder = shutil.copytree(toy_plain_model, tmp_path_factory.mktemp("imported") / "model")
    manifest = json.loads((folder / "manifest.json").read_text())
    (folder / "manifest.json").write_text(
        json.dumps(manifest | {"masks": 0, "guided_alignment": False})
    )
    with Translator(folder) as translator:
        yield translator


@pytest.fixture(scope="module")
def opus(shared, tmp_path_factory, cli):
    folder = tmp_path_factory.mktemp("opus") / "model"
    ran = cli("model", "import", shared / "models/opus-layout-en-fr", folder, "--pair", "en-fr")
    assert ran.returncode == 0
    with Translator(folder) as translator:
        yield translator


def test_tags_are_put_back_by_alignment(unmasked):
    result = unmasked.translate("Open the <i>file</i> and the\npage.")
    assert result.target == "Ouvrez le <i>fichier</i> et la\npage."


def test_the_wrong_rendering_is_found_without_guided_alignment(unmasked):
    glossary = Glossary.from_pairs([("order", "journal")], pair="en-fr")
    result = unmasked.translate("Print the orders in the file.", glossary)
    assert result.target == "Imprimez les journaux dans le fichier."


def test_an_opus_model_keeps_placeholders_terms_and_signs_that_it_cannot_spell(opus):
    glossary = Glossary.from_pairs([("letter", "missive"), ("city", "Łódź")], pair="en-fr")
    source = 'We sent {count} letters to <a href="x">the Commission</a> in the city ™.'
    result = opus.translate(source, glossary)
    for kept in ("{count} missives", '<a href="x">la Commission</a>', "Łódź", "™"):
        assert kept in result.target
    assert "lettre" not in result.target


def test_a_recipe_can_start_from_an_opus_model(shared, toy_recipe, tmp_path):
    overrides = {
        "model.start_from": shared / "models/opus-layout-en-fr",
        "corpus": toy_recipe.with_name("memory.tsv"),
        "memory": None,
        "split": {"dev": 10, "test": 10},
        "adaptation.updates": 8,
    }
    ran = run_recipe(toy_recipe, tmp_path / "run", overrides)
    assert "import" in ran.stages
    assert "train" not in ran.stages
    assert ran.results["sets"]["all"]["scores"]["terms"]["term_coverage"] == 1


def test_a_segment_that_is_only_an_unspellable_term_gets_that_term(opus):
    glossary = Glossary.from_pairs([("city", "東京")], pair="en-fr")
    assert opus.translate("city", glossary).target == "東京"
