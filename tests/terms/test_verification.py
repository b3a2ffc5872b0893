import pytest
from hypothesis import given
from hypothesis import strategies as st

from marianwrap.terms.glossary import Entry, Glossary


def used(target, translation, language="fr"):
    glossary = Glossary.from_pairs([("term", target)], f"en-{language}")
    return glossary.verify(glossary.find("term"), translation) == [True]


@pytest.mark.parametrize(
    ("language", "target", "translation"),
    [
        ("fr", "école", "L’École"),
        ("fr", "nom de table", "les noms de la table"),
        ("fr", "nom d'hôte", "nom de l’hôte"),
        ("fr", "nœud", "des noeuds"),
        ("fr", "enregistrer", "ils enregistreraient"),
        ("fr", "période d' incubation", "la période d'incubation"),
        ("fr", "C++", "en C++."),
        ("fr", "%", "50 %"),
        ("ru", "учётная запись", "нет учетных записей"),
        ("de", "Datei", "der Konfigurationsdateiname"),
        ("de", "einfügen", "Fügen Sie es ein"),
        ("ja", "開く", "ファイルを開きます"),
        ("ko", "파일", "파일을 열다"),
    ],
)
def test_accepted(language, target, translation):
    assert used(target, translation, language)


@pytest.mark.parametrize(
    ("language", "target", "translation"),
    [
        ("fr", "port", "la porte du rapport"),
        ("fr", "système", "le system"),
        ("fr", "université", "l'univers"),
        ("fr", "mot de passe", "le mot, de passe"),
        ("fr", "ANS", "deux ans"),
        ("fr", "C++", "en C"),
        ("fr", "fichier", "{fichier} http://x.fr/fichier"),
        ("de", "Bild", "die Bildung"),
        ("de", "einfügen", "Fügen Sie es hinzu"),
        ("ja", "ファイル", "プロファイル"),
    ],
)
def test_refused(language, target, translation):
    assert not used(target, translation, language)


def test_an_occurrence_serves_one_match():
    pairs = [("file", "fichier"), ("file system", "système de fichiers")]
    glossary = Glossary.from_pairs(pairs, "en-fr")
    matches = glossary.find("file, file and file system")
    assert glossary.verify(matches, "le système de fichiers et le fichier") == [True, False, True]


def test_any_equivalent_will_do_and_a_name_must_keep_its_spelling():
    entries = [Entry("folder", ("dossier", "répertoire")), Entry("Pod", (), do_not_translate=True)]
    glossary = Glossary(entries, "en-fr")
    matches = glossary.find("Pod folder")
    assert glossary.verify(matches, "répertoires du Pod") == [True, True]
    assert glossary.verify(matches, "classeur du pod") == [False, False]
    assert glossary.forms(matches[0]) == ["Pod"]


def test_a_name_is_met_in_the_plural_that_the_source_has():
    glossary = Glossary([Entry("Pod", (), do_not_translate=True)], "en-fr")
    matches = glossary.find("two Pods")
    assert glossary.forms(matches[0]) == ["Pods", "Pod"]
    assert glossary.verify(matches, "deux Pods") == [True]


def test_forbidden():
    entries = [
        Entry("email", ("courrier électronique",), forbidden=("courrier", "mail")),
        Entry("library", (), forbidden=("librairie",)),
    ]
    glossary = Glossary(entries, "en-fr")
    matches = glossary.find("email library")
    assert glossary.forbidden_in(matches, "mails et librairies") == ["mail", "librairie"]
    assert glossary.forbidden_in(matches, "courriers électroniques") == []
    assert glossary.verify(matches, "rien") == [False, True]
    assert glossary.forms(matches[1]) == []


@pytest.mark.parametrize(
    ("source", "target", "text", "first"),
    [
        ("graphics card", "carte graphique", "graphics cards", "cartes graphiques"),
        ("symptoms", "symptômes", "a symptom", "symptôme"),
        ("data", "données", "data", "données"),
        ("save", "enregistrer", "saves", "enregistrer"),
        ("save", "enregistrer", "saved", "enregistré"),
        ("file", "fichier", "cp FILES", "FICHIERS"),
        ("droplet", "Gouttelette", "droplets", "gouttelettes"),
    ],
)
def test_the_likeliest_form_follows_the_source(source, target, text, first):
    glossary = Glossary.from_pairs([(source, target)], "en-fr")
    assert glossary.forms(glossary.find(text)[0])[0] == first


WORDS = {
    "fr": "se mettre à de d' nouveau sous- fichier IP ouvrir 3 zorgal Œil (x)",
    "ru": "не новый на веб- окно IP сохранить ошибки зорг ья ой",
    "cs": "ne nový na e- okno IP uložit síť zorg é í",
    "de": "neue der E- Haus IP einfügen Zorg dunkel Straße",
    "en": "log in child API zorg e- news",
}


@pytest.mark.parametrize("language", WORDS)
@given(data=st.data())
def test_every_form_is_accepted(language, data):
    chosen = data.draw(st.lists(st.sampled_from(WORDS[language].split()), min_size=1, max_size=3))
    target = " ".join(chosen).replace("- ", "-").replace("' ", "'")
    glossary = Glossary.from_pairs([("term", target)], f"en-{language}")
    matches = glossary.find(data.draw(st.sampled_from(["term", "terms", "a TERM"])))
    forms = glossary.forms(matches[0])
    assert forms
    for form in forms:
        assert glossary.verify(matches, f"1 {form}.") == [True]
