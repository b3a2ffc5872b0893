import pytest

from marianwrap.text.inflection import inflections, same_lemma


@pytest.mark.parametrize(
    ("language", "term", "forms"),
    [
        ("fr", "fichier", "fichiers"),
        ("fr", "port", "ports"),
        ("fr", "signal", "signaux"),
        ("fr", "actif", "actifs, active, actives"),
        ("fr", "carte graphique", "cartes graphiques"),
        ("fr", "sous-dossier", "sous-dossiers"),
        ("fr", "mot-clé", "mots-clés"),
        ("fr", "adresse IP", "adresses IP"),
        ("fr", "mise à jour", "mises à jour"),
        ("fr", "symptômes", "symptôme"),
        ("fr", "zorglub", "zorglubs"),
        ("fr", "cours", ""),
        ("fr", "par défaut", ""),
        ("fr", "Node.js", ""),
        ("en", "child", "children"),
        ("en", "unit", "units"),
        ("en", "API", "APIs"),
        ("en", "log in", "logs in, logged in, logging in"),
        ("de", "Haus", "Häuser, Häusern, Hauses"),
        ("de", "Zorgdatei", "Zorgdateien"),
        ("ru", "видео", ""),
        ("ru", "сеть", "сети, сетей, сетью, сетях, сетями, сетям"),
        ("es", "archivo", "archivos"),
        ("ja", "ファイル", ""),
    ],
)
def test_all_forms(language, term, forms):
    assert inflections(term, language) == [term, *filter(None, forms.split(", "))]


@pytest.mark.parametrize(
    ("language", "term", "forms"),
    [
        ("fr", "ouvrir", "ouvre, ouvert, ouvrez, ouvertes"),
        ("fr", "sortir", "sort, sortez, sorti"),
        ("fr", "gérer", "gère, gérez, gérée"),
        ("fr", "mettre à jour", "met à jour, mis à jour, mettez à jour"),
        ("fr", "dockeriser", "dockerise, dockerisé"),
        ("ru", "ошибка", "ошибки, ошибку, ошибок"),
        ("ru", "столбец", "столбца, столбцов"),
        ("ru", "слой", "слоя, слои, слое"),
        ("ru", "синий", "синяя, синего, синие"),
        ("ru", "большой", "большое, большого, большие"),
        ("ru", "учётная запись", "учётной записи, учётную запись, учётных записей"),
        ("ru", "имя файла", "имени файла, имена файла"),
        ("ru", "открыть", "откройте, открыт, открыто"),
        ("ru", "кубелет", "кубелета, кубелетов"),
        ("cs", "hlavní nabídka", "hlavní nabídce, hlavních nabídek"),
        ("cs", "řádek", "řádku, řádky, řádků"),
        ("cs", "uložit", "uloží, uložen, uložte"),
        ("de", "neue Datei", "neuen Datei, neue Dateien"),
        ("de", "einfügen", "eingefügt, einzufügen, einfügt"),
    ],
)
def test_likely_forms_come_early(language, term, forms):
    assert set(forms.split(", ")) <= set(inflections(term, language)[:12])


@pytest.mark.parametrize(
    ("language", "word", "base"),
    [
        ("fr", "porte", "port"),
        ("fr", "base", "bas"),
        ("fr", "misez", "mise"),
        ("en", "united", "unit"),
        ("en", "news", "new"),
        ("en", "goods", "good"),
        ("en", "has", "ha"),
        ("ru", "строй", "строка"),
    ],
)
def test_unrelated_words(language, word, base):
    assert not same_lemma(word, base, language)
