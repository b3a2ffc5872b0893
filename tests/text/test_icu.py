import pytest

from marianwrap.text.icu import split_icu


def test_branches_are_translated_and_syntax_stays():
    message = split_icu("You have {n, plural, offset:1 =0 {no files} other {# files of {who}}}.")
    assert message.texts == ["no files", "{_0} files of {who}", "You have {_1}."]
    assert (
        message.rebuild(["rien", "{_0} fichiers d'{who}", "Vous avez {_1}."])
        == "Vous avez {n, plural, offset:1 =0 {rien} other {# fichiers d''{who}}}."
    )


@pytest.mark.parametrize(
    "text",
    [
        "{g, select, a {{n, plural, one {# x} other {# y}}} other {No. #1}}",
        "It''s {n,selectordinal,\n  one{#st '{'a'}'}\n  other{#th {d, date, short}}\n} {_0}",
        "{n, plural, one {it's one} other {}}",
    ],
)
def test_rebuilding_the_source_changes_nothing(text):
    message = split_icu(text)
    assert message.rebuild(message.texts) == text


def test_a_translation_that_drops_a_choice_is_not_used():
    message = split_icu("See {n, plural, other {all}}")
    assert message.rebuild(["tout", "Voir"]) == "See {n, plural, other {tout}}"


@pytest.mark.parametrize(
    "text",
    ["{n} files", "{n, plural, one {a}", "{n, plural,}", "{a, select, b {" * 500 + "}}" * 500],
)
def test_other_text_is_not_split(text):
    assert split_icu(text) is None
