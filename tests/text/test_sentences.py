from itertools import pairwise

import pytest

from marianwrap.text.sentences import sentence_ends


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("en", "It works.| Does it?| Yes!"),
        ("en", 'He said "Stop."| Then he left.'),
        ("en", "Ask Dr. Smith or J. Doe, e.g. Monday, in the U.S. Senate."),
        ("en", "1. Open version 2.5 of Node.js.| (It is new.)"),
        ("en", "Wait... then go."),
        ("en", "\ue000Done.\ue001| Next."),
        ("fr", "« Il part. »| Elle reste !| Mme. Martin aussi."),
        ("de", "Am 3. Oktober kam er.| Er blieb."),
        ("ja", "保存しました。|「終了」します。"),
    ],
)
def test_sentence_ends(language, marked):
    text = marked.replace("|", "")
    ends = [0, *sentence_ends(text, language), len(text)]
    assert "|".join(text[a:b] for a, b in pairwise(ends)) == marked
