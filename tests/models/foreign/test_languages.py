import pytest

from marianwrap.errors import InputError
from marianwrap.models.foreign.languages import check_pair, choose_token
from marianwrap.text.languages import Pair


def choose(target, codes, named=None):
    pieces = ["</s>", ">>", *(f">>{code}<<" for code in codes.split())]
    return choose_token(pieces, Pair("en", target), named, "model")


@pytest.mark.parametrize(
    ("target", "codes", "expected"),
    [
        ("fr", "deu fra frm_Latn", "fra"),
        ("fr", "fr_BE fr fr_CA fr_FR", "fr"),
        ("fr-CA", "fr_BE fr fr_CA", "fr_CA"),
        ("fr-CH", "fra ita", "fra"),
        ("pt", "pob por", "por"),
        ("pt-BR", "pob por", "pob"),
        ("zh", "cmn cmn_Hans cmn_Hant yue", "cmn_Hans"),
        ("zh-TW", "cmn cmn_Hans cmn_Hant yue", "cmn_Hant"),
        ("ar", "ara ara_Latn arz", "ara"),
        ("sr-Latn", "hrv srp_Cyrl srp_Latn", "srp_Latn"),
        ("no", "nno nob swe", "nob"),
    ],
)
def test_token_for_the_pair(target, codes, expected):
    assert choose(target, codes) == f">>{expected}<<"


def test_named_token_or_none():
    assert choose("fr", "") is None
    assert choose("fr", "fra", "none") is None
    assert choose("fr", "fra frm", "frm") == choose("fr", "fra frm", ">>frm<<") == ">>frm<<"


@pytest.mark.parametrize(
    ("target", "named", "message"),
    [
        ("it", None, "none for it.*>>deu<< >>fr_BE<< >>fr_CA<<"),
        ("fr", None, "several for fr.*: >>fr_BE<< >>fr_CA<<"),
        ("fr", "fra", "no language token fra; it has >>deu<<"),
    ],
)
def test_lists_the_choices(target, named, message):
    with pytest.raises(InputError, match=message):
        choose(target, "deu fr_BE fr_CA", named)


def test_stated_languages(caplog):
    check_pair(("eng", "fra ita"), Pair("en", "fr-CA"), "model")
    check_pair(("en", "ROMANCE"), Pair("en", "fr"), "model")
    assert not caplog.text
    check_pair(("en", "de"), Pair("en", "fr"), "model")
    assert "translates en into de, not en-fr" in caplog.text
