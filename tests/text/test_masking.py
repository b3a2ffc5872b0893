import pytest
from hypothesis import given
from hypothesis import strategies as st

from marianwrap.text.masking import (
    MASK,
    MAX_CODES,
    intact,
    mask,
    mask_char,
    mask_like,
    restore,
    unmask,
)

CODES = [
    *("%s", "%-10.3f", "%lld", "%zu", "%*d", "%.*s", "%#x", "%1$s", "%(name)s", "%(n)05.2f", "%%"),
    *("%qs", "%q+D", "%pB", "%wu", "%<-Wall %s%>", "%<PRIu64>", "%1", "%L2", "%@", "%{name}"),
    *("%q.*s", "%qwu"),
    *("%PRODUCTNAME", "%PATH%", "{}", "{0}", "{user.name!r:>10}", "{:.2f}", "{n, number}"),
    *("{ $count }", "{{ user|upper }}", "{{name}}", "{% endif %}", "${HOME}", "$(ARG1)", "$name$"),
    *(
        "$USER",
        "$1",
        "<br>",
        "<br />",
        '<a href="%(url)s" title="a > b">',
        "</a>",
        "<0>",
        "<!-- c -->",
    ),
    *('<ph x="1">&lt;img alt="<sub>Go</sub>"&gt;</ph>', '<x id="1"/>', "&amp;", "&#233;", "&#xE9;"),
    *("https://example.org/a_(b)?c=%20&d", "www.example.org", "first.last+tag@mail.example.org"),
    *("\\n", "\x1b", "\u2581", "\ue000"),
]
PIECES = [*CODES, "<b>", "</b>", "<i>", "</i>", "\n", "\t", " ", " ", "word", "%", "{", "}", "<"]
segments = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)


def masked(text):
    """Write masks as ⓪ to ⑨."""
    return text.translate({ord(char): mask_char(n) for n, char in enumerate("⓪①②③④⑤⑥⑦⑧⑨")})


@pytest.mark.parametrize("code", CODES)
def test_a_code_becomes_one_character(code):
    assert mask(f"See {code}, then go.").text == masked("See ⓪, then go.")


@pytest.mark.parametrize(
    "text",
    [
        "50% of them, 50 % d'entre eux, 5%-10%, 100%sure, up 3%.The rest",
        "a < b and c > d, <User settings>, 1<2",
        "R&D, AT&T; Tom & Jerry",
        "It costs $5, $1.50, $1 million or US$20",
        "the set {a, b} or { some words }",
        "C:\\new folder, @someone, 3@4",
    ],
)
def test_prose_is_left_alone(text):
    assert mask(text) == (text, ())


def test_an_address_leaves_the_punctuation_after_it():
    assert mask("(see http://example.org/a).").text == masked("(see ⓪).")


def test_a_line_break_keeps_its_own_spaces():
    source = mask("one \n   two")
    assert source.text == masked("one⓪two")
    assert unmask(masked("un ⓪ deux"), source) == "un \n   deux"


def test_a_menu_shortcut_is_one_code():
    assert mask("Save\tCtrl+Shift+S").text == masked("Save⓪")


def test_more_codes_than_masks():
    text = "%s a " * (MAX_CODES + 5)
    source = mask(text)
    assert len(source.codes) == MAX_CODES
    assert unmask(source.text, source) == text


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("%(a)s of %(b)s", "%(b)s : %(a)s", "① : ⓪"),
        ('<a href="1">x</a> <a href="2">y</a>', '<a href="2">y</a> <a href="1">x</a>', "②y③ ⓪x①"),
        (
            '<bpt i="1" x="1">b</bpt>a<ept i="1">c</ept>',
            '<bpt i="7" x="1">B</bpt>z<ept i="7"/>',
            "⓪z①",
        ),
        ("a\n  b", "c\n    d", "c⓪d"),
        ("%s", "%d", None),
        ("%s", "%s %s", None),
        ("%s %s", "%2$s %1$s", None),
    ],
)
def test_mask_like(source, target, expected):
    assert mask_like(target, mask(source)) == (expected and masked(expected))


@pytest.mark.parametrize(
    ("source", "output", "expected"),
    [
        ("{a} {b}", "① ⓪", True),
        ("%s %d", "① ⓪", False),
        ("%s", "⓪ ⓪", False),
        ("%s", "⓪ ①", False),
        ("%s", "", False),
        ("<b>a</b> <i>b</i>", "②b③ ⓪a①", True),
        ("<b>a</b> <i>b</i>", "⓪②a①b③", False),
        ("<b>a</b>", "①a⓪", False),
        ("<ul><li>a</li></ul>", "①⓪a③②", False),
        ("a</p><p>b", "a①⓪b", False),
    ],
)
def test_intact(source, output, expected):
    assert intact(masked(output), mask(source)) is expected


@pytest.mark.parametrize(
    ("source", "output", "places", "expected"),
    [
        ("Click <b>Save</b> now", "Cliquez Garder ici", {0: 8, 1: 14}, "Cliquez <b>Garder</b> ici"),
        ("Click <b>Save</b> now", "Cliquez Garder ici", {0: 7, 1: 15}, "Cliquez <b>Garder</b> ici"),
        ("Keep %d files", "Garder fichiers", {0: 9}, "Garder %d fichiers"),
        ("%s: not found", ": introuvable", {0: 5}, "%s: introuvable"),
        ("Open %s", "Ouvrir", {}, "Ouvrir %s"),
        ("Open %s now", "⓪ Ouvrir ⓪ ici ⑤", {0: 9}, "Ouvrir %s ici"),
        ("%s has %d", "① dans ⓪", {}, "%s dans %d"),
        ("a <b>b</b> c", "x ①y⓪ z", {}, "x <b>y</b> z"),
    ],
)
def test_restore(source, output, places, expected):
    source = mask(source)
    assert unmask(restore(masked(output), source, places), source) == expected


@given(segments)
def test_unmasking_undoes_masking(text):
    source = mask(text)
    assert unmask(source.text, source) == text
    assert mask_like(text, source) == source.text
    assert restore(source.text, source, {}) == source.text


@given(
    segments,
    st.text(masked("⓪①②③④⑤⑥ ab"), max_size=20),
    st.dictionaries(st.integers(0, 9), st.integers(-5, 30)),
)
def test_any_output_is_restored_with_its_words(text, output, places):
    source = mask(text)
    restored = restore(output, source, places)
    assert intact(restored, source)
    assert MASK.sub("", restored).replace(" ", "") == MASK.sub("", output).replace(" ", "")
