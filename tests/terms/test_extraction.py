from collections import Counter

import pytest

from marianwrap.formats.bilingual import read_units
from marianwrap.formats.units import Unit
from marianwrap.terms.citation import dictionary_form
from marianwrap.terms.extraction import extract
from marianwrap.text.languages import Pair


@pytest.mark.parametrize(
    ("language", "seen", "expected"),
    [
        ("fr", {"fichiers": 5, "Fichier": 2}, "fichier"),
        ("fr", {"données": 9}, "données"),
        ("fr", {"contient": 9, "contenir": 1}, "contenir"),
        ("fr", {"active": 3, "actif": 2}, "actif"),
        ("ru", {"командной строки": 3, "командной строке": 1}, "командная строка"),
        ("en", {"missing": 9}, "missing"),
    ],
)
def test_dictionary_form(language, seen, expected):
    assert dictionary_form(Counter(seen), language) == expected


def test_only_consistent_content_words_are_proposed():
    nouns = [("file", "fichier"), ("button", "bouton"), ("server", "serveur"), ("path", "chemin")]
    nouns += [("folder", "dossier"), ("folder", "répertoire"), ("menu", "menu")]
    units = [
        Unit(f"The {a} or the {b} {n}", f"Le {x} ou le {y} {n}")
        for a, x in nouns
        for b, y in nouns
        for n in range(5)
    ]
    proposals = extract(units, "en-fr", threads=1)
    assert {(p.entry.source, *p.entry.targets) for p in proposals} == set(nouns[:4])


def test_an_empty_corpus_gives_nothing():
    assert extract([], "en-fr") == []


def test_a_real_catalog(shared):
    units = read_units(shared / "data/software/vlc.en-fr.tsv.gz", Pair("en", "fr"))
    proposals = extract(units, "en-fr", 150, threads=1)
    terms = {proposal.entry.source: proposal.entry.targets[0] for proposal in proposals}
    expected = {"file": "fichier", "password": "mot de passe", "update": "mise à jour"}
    expected |= {"default": "par défaut", "width": "largeur", "device": "périphérique"}
    assert len(terms) == 150
    assert len(expected.items() & terms.items()) >= 5  # eflomal samples without a seed
