import shutil
import subprocess
from collections import Counter

import pytest

from marianwrap.errors import InputError
from marianwrap.formats.bilingual import read_units
from marianwrap.formats.units import Unit
from marianwrap.text.languages import Pair

PAIR = Pair("en", "ru")
CATALOG = r"""
msgid ""
msgstr ""
"Language: ru_RU\n"
"Content-Type: text/plain; charset=KOI8-R\n"
"Plural-Forms: nplurals=3; plural=n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 ? 1 : 2;\n"

msgctxt "menu"
msgid "Open "
  "\"a\"\n"
msgstr "Открыть \301\n"

#, c-format
msgid "%d file"
msgid_plural "%d files"
msgstr[0] "%d файл"
msgstr[1] "%d файла"
msgstr[2] "%d файлов"

#, c-format
msgid "Size %<PRIu64>"
msgstr "Размер %<PRIu64>"

#, c-format, fuzzy
msgid "Guess"
msgstr "Догадка"
msgid "Empty"
msgstr ""
#~ msgid "Old"
#~ msgstr "Старый"
""".encode("koi8-r")
UNITS = [
    Unit('Open "a"\n', "Открыть а\n", "menu"),
    Unit("%d file", "%d файл"),
    Unit("%d files", "%d файла", "[1]"),
    Unit("%d files", "%d файлов"),
    Unit("Size %<PRIu64>", "Размер %<PRIu64>"),
]


def test_po(save):
    skipped = Counter()
    assert list(read_units(save("a.po", CATALOG), PAIR, skipped)) == UNITS
    assert skipped == {"fuzzy": 1, "no target": 1, "obsolete": 1}


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext")
@pytest.mark.parametrize("order", ["big", "little"])
def test_mo(save, tmp_path, order):
    path = tmp_path / "a.mo"
    subprocess.run(
        ["msgfmt", f"--endianness={order}", "-o", path, save("a.po", CATALOG)], check=True
    )
    assert sorted(read_units(path, PAIR)) == sorted(UNITS)
    with pytest.raises(InputError, match="damaged MO"):
        list(read_units(save("cut.mo", path.read_bytes()[:-40]), PAIR))


def test_languages_decide_the_direction(save):
    path = save("a.po", CATALOG)
    assert next(read_units(path, Pair("ru", "en")))[:2] == UNITS[0][1::-1]
    with pytest.raises(InputError, match="its languages are en, ru"):
        next(read_units(path, Pair("en", "fr")))


def test_zope_catalogs_keep_the_source_in_a_comment(save):
    text = (
        'msgid ""\nmsgstr "Language-Code: ru\\nDomain: plone\\n"\n'
        '"PO-Revision-Date: 1970-01-01 02:00+0100"\n'
        '#. Default: "Add \\"item\\""\n#: a.pt:1\nmsgid "label_add"\nmsgstr "Добавить"\n'
        'msgid "label_bare"\nmsgstr "Нет"\n'
    )
    units = list(read_units(save("a.po", text), PAIR))
    assert units == [Unit('Add "item"', "Добавить", "label_add", 3600)]


PLURAL = '\nmsgid "a"\nmsgid_plural "b"\nmsgstr[0] "c"'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('msgid "a"\nmsgstr "b', "line 2"),
        ('msgid "a"\nmsgstr "b "c" d"', "line 2.*closing quote"),
        ('msgid "a"\n\nmsgid "b"\nmsgstr ""', "line 3.*expected msgid_plural or msgstr"),
        ('msgid "a"\nmsgid_plural "b"\nmsgstr[1] ""', r"line 3.*msgstr\[0\]"),
        ('msgid "a\\q"\nmsgstr ""', "line 1.*not an escape"),
        ('msgid "a\\702"\nmsgstr ""', "line 1"),  # found by fuzzing: an escape above 255
        ('msgid "a"', "line 1.*ends before"),
        pytest.param('msgid ""\n' + '"a"\n' * 100_001, "over 100,000 lines", id="endless"),
        ('"a"', "line 1.*before any keyword"),
        ('msgid ""\nmsgstr "Content-Type: text/plain; charset=rot13"', "charset rot13"),
        ('msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=1/n;"' + PLURAL, "Plural-Forms"),
    ],
)
def test_malformed_po_names_the_line(save, text, message):
    with pytest.raises(InputError, match=message):
        list(read_units(save("a.po", text), PAIR))
