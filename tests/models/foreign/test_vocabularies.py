from pathlib import Path

import numpy as np
import pytest

from marianwrap.errors import InputError
from marianwrap.models.foreign.marian_folder import read_marian
from marianwrap.models.foreign.tidying import tidy
from marianwrap.models.foreign.vocabularies import read_foreign_vocabulary


def read(path: Path, text):
    path.write_bytes(text.encode())
    return read_foreign_vocabulary(path)


def test_yaml_keys_stay_text(tmp_path):
    plain = [
        "null",
        "yes",
        "No",
        "010",
        "1e3",
        "1_0",
        "~",
        "=",
        "<<",
        "12:30",
        "\x7f",
        "a\x85",
        "\u2028",
    ]
    text = "".join(f"{piece}: {row}\n" for row, piece in enumerate(plain))
    text += "\"\\x01\": 20\n'''': 21\n? long\n: 22\n\"\\_\": 23\nyes: 24\n"
    expected = {piece: row for row, piece in enumerate(plain)}
    expected |= {"\x01": 20, "'": 21, "long": 22, "\xa0": 23}
    assert read(tmp_path / "vocab.yml", text) == expected


def test_plain_text(tmp_path):
    assert read(tmp_path / "src.vocab", "</s>\r\n<unk>\n\x85\n") == {
        "</s>": 0,
        "<unk>": 1,
        "\x85": 2,
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [('a: 0\n""": 1\n"b": 2\n', "line 3"), ("a: b\n", "not a vocabulary"), ("[" * 999, "nested")],
)
def test_bad_yaml(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path / "vocab.yml", text)


def test_pieces_keep_their_rows_across_gaps(opus, pieces):
    rows = {piece: len(pieces) - row for row, piece in enumerate(pieces) if row != 9}
    lines = [f"{piece}: {row}" for piece, row in rows.items()] + ["past: 999", "a b: 0"]
    (opus / "opus.vocab.yml").write_text("\n".join(lines), encoding="utf-8")
    contents = read_marian(opus)
    (old,), ((new,), (source, target)) = contents.members.values(), tidy(contents)
    assert source == target
    assert source[:2] == ["</s>", "<unk>"]
    assert set(source) == set(rows)
    order = [rows[piece] for piece in source]
    assert np.array_equal(new.arrays["Wemb"], old.arrays["Wemb"][order])
    bias = "decoder_ff_logit_out_b"
    assert np.array_equal(new.arrays[bias], old.arrays[bias][:, order])
