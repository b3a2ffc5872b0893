from collections import Counter

import pytest

from marianwrap.errors import InputError
from marianwrap.formats.bilingual import read_units, write_units
from marianwrap.formats.glossaries import read_entries
from marianwrap.formats.units import Entry, Unit
from marianwrap.text.languages import Pair
from marianwrap.text.masking import mask, mask_like, unmask

PAIR = Pair("en", "fr")


def tu(source="a", target="b", attributes="", properties=""):
    return (
        f'<tu {attributes}>{properties}<tuv xml:lang="FR-fr"><seg>{target}</seg></tuv>'
        f'<tuv lang="en" o-tmf="x"><note>n</note><seg>{source}</seg></tuv></tu>'
    )


def tmx(body, prolog="", attributes=""):
    return f"{prolog}<tmx {attributes}><header/>\n<body>{body}</body></tmx>"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
@pytest.mark.parametrize("namespace", ["", 'xmlns="http://www.lisa.org/tmx14"'])
def test_tmx(save, encoding, namespace):
    prolog = f'<?xml version="1.0" encoding="{encoding}"?><!DOCTYPE tmx [<!ENTITY e "é">]>'
    body = tu(" a<!-- c --> &lt;", "&e;<![CDATA[&]]>", 'changedate="19700101T000100Z"')
    path = save("a.tmx", tmx(body, prolog, namespace).encode(encoding))
    assert list(read_units(path, PAIR)) == [Unit(" a <", "é&", date=60)]


def test_tmx_skips_with_reasons(save):
    machine = '<prop type="x-Origin">MT</prop>'
    body = [
        tu(attributes='creationid="MT!"'),
        tu(properties=machine),
        tu("edited", attributes='creationid="MT!" changeid="someone"'),
        tu("approved", properties=f'{machine}<prop type="x-ConfirmationLevel">Translated</prop>'),
        tu(target=" "),
        tu("a" * 100_001),
        '<tu><tuv lang="en"><seg>a</seg></tuv></tu>',
    ]
    skipped = Counter()
    units = read_units(save("a.tmx", tmx("".join(body))), PAIR, skipped)
    assert [unit.source for unit in units] == ["edited", "approved"]
    assert skipped == {
        "unreviewed machine translation": 2,
        "no target": 1,
        "longer than 100,000 characters": 1,
        "not in both languages": 1,
    }


def test_stored_codes_give_way_to_the_current_ones(save, tmp_path):
    bold = "<bpt i='{0}' x='1'>&lt;b></bpt>{1}<ept i='{0}'>&lt;/b></ept>"
    body = tu(f"A {bold.format(1, 'red')} car", f"Une auto {bold.format(2, 'rouge')}")
    (unit,) = read_units(save("a.tmx", tmx(body)), PAIR)
    target = mask_like(unit.target, mask(unit.source))
    assert unmask(target, mask('A <g id="4">red</g> car')) == 'Une auto <g id="4">rouge</g>'
    write_units(tmp_path / "b.tmx", [unit], PAIR)
    assert '<seg>A <bpt i="1" x="1">&lt;b&gt;</bpt>red' in (tmp_path / "b.tmx").read_text()


def test_a_dtd_is_never_loaded(save):
    dtd = save("broken.dtd", "<!not a DTD")
    path = save("a.tmx", tmx(tu(), f'<!DOCTYPE tmx SYSTEM "{dtd.as_uri()}">'))
    assert list(read_units(path, PAIR)) == [Unit("a", "b")]


@pytest.mark.parametrize(
    "doctype",
    [
        '[<!ENTITY e SYSTEM "{text}">]',
        'SYSTEM "{dtd}"',
        '[<!ENTITY % p SYSTEM "{dtd}"> %p;]',
    ],
)
def test_an_external_entity_is_refused(save, doctype):
    text, dtd = save("private.txt", "hidden"), save("a.dtd", '<!ENTITY e "hidden">')
    prolog = f"<!DOCTYPE tmx {doctype.format(text=text.as_uri(), dtd=dtd.as_uri())}>"
    with pytest.raises(InputError, match=r"line \d.*never loaded"):
        list(read_units(save("a.tmx", tmx(tu("&e;"), prolog)), PAIR))


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
REFUSED = {
    "line 3.*mismatch": tmx("\n<tu></tuv>"),
    "line 2.*not well-formed": tmx(tu())[:-9],
    "amplification": tmx(tu("&e10;"), f'<!DOCTYPE tmx [<!ENTITY e0 "ha">{LAUGHS}]>'),
    "line 2: inline codes nest over 50": tmx(tu("<hi>" * 60 + "</hi>" * 60)),
    "depth": tmx("<a>" * 5000 + "</a>" * 5000),
    "over 1,000,000 tags": tmx("<a/>" * 1_100_000),
    "its languages are de, en": tmx(tu().replace("FR-fr", "de")),
    "is a glossary": "<martif/>",
}


@pytest.mark.parametrize("message", REFUSED)
def test_bad_xml_is_refused(save, message):
    with pytest.raises(InputError, match=rf"a\.tmx.*{message}"):
        list(read_units(save("a.tmx", REFUSED[message]), PAIR))


def test_xliff_1_keeps_reviewed_work_only(save):
    units = """
    <trans-unit resname="k"><source>a <g id="1">b</g></source>
      <target>c <g id="1"><mrk mtype="x-sdl-comment">d</mrk></g></target>
      <alt-trans><target>no</target></alt-trans></trans-unit>
    <trans-unit><source>a</source><target state="needs-review-translation">no</target></trans-unit>
    <trans-unit><source>a</source><target state-qualifier="leveraged-mt">no</target></trans-unit>
    <trans-unit mq:status="MachineTranslated"><source>a</source><target>no</target></trans-unit>
    <group translate="no"><trans-unit><source>a</source><target>no</target></trans-unit></group>
    <trans-unit><source>e f</source>
      <seg-source><mrk mtype="seg" mid="1">e</mrk> <mrk mtype="seg" mid="2">f</mrk></seg-source>
      <target><mrk mtype="seg" mid="2">no</mrk>
        <mrk mtype="seg" mid="1">g<mrk mtype="x-sdl-deleted">no</mrk></mrk></target>
      <sdl:seg-defs><sdl:seg id="1" conf="Translated" origin="mt"/>
        <sdl:seg id="2" conf="Draft" origin="mt"/></sdl:seg-defs></trans-unit>"""
    text = (
        '<xliff xmlns:mq="MQXliff" xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0">'
        f'<file source-language="en-US" target-language="fr"><body>{units}</body></file>'
        f'<file source-language="en" target-language="de"><body>{units}</body></file></xliff>'
    )
    skipped = Counter()
    assert list(read_units(save("a.sdlxliff", text), PAIR, skipped)) == [
        Unit('a <g id="1">b</g>', 'c <g id="1">d</g>', "k"),
        Unit("e", "g"),
    ]
    assert skipped == {"unreviewed": 4, "not for translation": 1, "not in both languages": 6}


def test_xliff_2_in_the_other_direction(save):
    text = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="fr" trgLang="en">
    <file><unit><segment><source>a<cp hex="0001"/></source><target>b</target></segment>
    <segment state="initial"><source>c</source><target>d</target></segment></unit></file></xliff>"""
    assert list(read_units(save("a.xlf", text), PAIR)) == [Unit("b", "a\x01")]


@pytest.mark.parametrize(
    ("root", "concept", "section", "group", "status"),
    [
        (
            "martif",
            "termEntry",
            "langSet",
            "tig",
            '<termNote type="administrativeStatus">{}</termNote>',
        ),
        (
            "tbx",
            "conceptEntry",
            "langSec",
            "termSec",
            '<m:usageStatus xmlns:m="m">{}</m:usageStatus>',
        ),
        ("TBX", "entry", "langGroup", "termGroup", "<termStatus>{}</termStatus>"),
    ],
)
def test_tbx(save, root, concept, section, group, status):
    def language(code, **terms):
        groups = (
            f"<{group}><term>{t}</term>{status.format(s)}</{group}>" for t, s in terms.items()
        )
        return f'<{section} xml:lang="{code}">{"".join(groups)}</{section}>'

    french = language("fr", char="deprecatedTerm-admn-sts", auto="admitted", voiture="preferred")
    body = f"<{concept}>{french}{language('en', car='', auto='')}</{concept}>"
    path = save("a.tbx", f"<{root}>{body}</{root}>")
    assert read_entries(path, PAIR) == [
        Entry(source, ("voiture", "auto"), ("char",)) for source in ("car", "auto")
    ]
    with pytest.raises(InputError, match="its languages are en, fr"):
        read_entries(path, Pair("en", "de"))
