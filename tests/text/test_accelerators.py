import pytest

from marianwrap.text.accelerators import put_accelerator, take_accelerator, take_from_pair


@pytest.mark.parametrize(
    ("source", "bare", "translation", "expected"),
    [
        ("_Open...", "Open...", "Ouvrir...", "_Ouvrir..."),
        ("E&xit", "Exit", "Quitter", "&Quitter"),
        ("Sa~ve", "Save", "Sauver", "Sau~ver"),
        ("Resize _layers:", "Resize layers:", "Taille des lames :", "Taille des _lames :"),
        ("Y ax_is", "Y axis", "Écart", "É_cart"),
        ("_Save %s", "Save %s", "%s à garder", "%s à _garder"),
        ("&New\tCtrl+N", "New\tCtrl+N", "Ajout\tCtrl+N", "&Ajout\tCtrl+N"),
        ("_Save", "Save", "保存…", "保存(_S)…"),
        ("色(_C)...", "色...", "Colors...", "_Colors..."),
        ("_Open", "Open", "O_uvrir", "O_uvrir"),
    ],
)
def test_off_and_back_once(source, bare, translation, expected):
    label = take_accelerator(source, "en")
    assert label.text == bare
    assert put_accelerator(translation, label) == expected


@pytest.mark.parametrize(
    "text",
    [
        *("R&D", "Q&A session", "Date&Time", "Save && Close", "Tom & Jerry", "&amp;", "~5 min"),
        *("user_id", "file_name", "Run pg_dump", "MAX_SIZE", "__init__", "Edit my_file.txt"),
        *("%(user_name)s", "_underline_", "call _exit from here", "Open ?a=1&b=2"),
    ],
)
def test_other_uses_of_the_characters_stay(text):
    label = take_accelerator(text, "en")
    assert label == (text, "", "")
    assert put_accelerator("mot", label) == "mot"


def test_training_pairs():
    assert take_from_pair("_Crop", "Déc_oupage", "en") == ("Crop", "Découpage")
    assert take_from_pair("_Color", "色(_C)", "en") == ("Color", "色")
    assert take_from_pair("_Crop", "Couper", "en") == ("Crop", "Couper")
    assert take_from_pair("user_id", "user_id", "en") == ("user_id", "user_id")
