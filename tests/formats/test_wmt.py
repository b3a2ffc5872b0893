import pytest

from marianwrap.errors import InputError
from marianwrap.formats.wmt import TaggedSegment, TaggedTerm, is_sgml, read_sgml


def test_segments_and_terms(tmp_path):
    path = tmp_path / "reference.sgm"
    path.write_text(
        '<refset trglang="fr">\n<doc docid="d">\n<seg id="7"> p < 1 &amp; '
        '<term id="3" type="src_original_and_tgt_lemma" tgt="a>b|c"> la  toux </term> </seg>\n',
        encoding="utf-8",
    )
    term = TaggedTerm("la toux", ("a>b", "c"), True, "3")
    assert read_sgml(path) == [TaggedSegment("p < 1 & la toux", (term,), "7", "d")]


def test_an_unclosed_segment_is_named(tmp_path):
    path = tmp_path / "cut.sgm"
    path.write_text('<doc docid="d">\n<seg id="1">text\n', encoding="utf-8")
    with pytest.raises(InputError, match=r"cut\.sgm, line 2"):
        read_sgml(path)


def test_text_that_opens_with_a_tag_is_not_sgml():
    assert is_sgml(["", '<tstset trglang="fr">'])
    assert not is_sgml(["<b>Open</b>"])
