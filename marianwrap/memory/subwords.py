"""The SentencePiece model of the `idf` score: the user's, or one that the memory keeps."""

import io
import zlib
from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from sqlite3 import Connection, DatabaseError
from typing import Any, Self

from marianwrap.errors import InputError
from marianwrap.memory import parts

_VOCABULARY = 16_000
_SAMPLE = 40_000
_SETTLED = 100_000  # a model learnt from this many sources is never learnt again


class SubwordModel:
    """Gives the ids of the subwords of each text."""

    def __init__(self, model: bytes) -> None:
        self.model = model
        self.name = f"{zlib.crc32(model):08x}{len(model):x}"

    @cached_property
    def _processor(self) -> Any:
        import sentencepiece

        processor = sentencepiece.SentencePieceProcessor()
        processor.LoadFromSerializedProto(self.model)
        return processor

    @property
    def size(self) -> int:
        return int(self._processor.get_piece_size())

    @classmethod
    def load(cls, path: Path) -> Self:
        subwords = cls(path.read_bytes())
        try:
            if subwords.model and subwords.size:
                return subwords
        except (RuntimeError, ValueError):
            pass
        raise InputError(f"{path}: is not a SentencePiece model")

    @classmethod
    def train(cls, texts: Sequence[str]) -> Self:
        import sentencepiece

        model = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            # It refuses to learn from nothing, and skips a text of over 4,192 bytes.
            sentence_iterator=chain(["a"], (text[:1000] for text in texts)),
            model_writer=model,
            vocab_size=_VOCABULARY,
            hard_vocab_limit=False,
            normalization_rule_name="identity",
            byte_fallback=True,
            num_threads=1,
            minloglevel=2,
        )
        return cls(model.getvalue())

    def __call__(self, texts: Sequence[str]) -> list[list[int]]:
        encoded = [text.encode(errors="replace") for text in texts]
        return list(self._processor.encode(encoded, num_threads=1))


def kept_subwords(connection: Connection) -> SubwordModel:
    (packed,) = connection.execute("SELECT subwords FROM memory").fetchone()
    if packed is None:  # nothing has been added yet
        return SubwordModel.train([])
    try:
        return SubwordModel(zlib.decompress(packed))
    except zlib.error as error:
        raise DatabaseError("its subword model fails its checksum") from error


def train_if_outgrown(connection: Connection) -> None:
    """Learn subwords from an even sample of the sources, each time that their number doubles."""
    size = sum(part.size for part in parts.listed(connection))
    (before,) = connection.execute("SELECT subwords_learnt_from FROM memory").fetchone()
    if before >= _SETTLED or size < max(1, 2 * before):
        return
    sample = connection.execute(
        "SELECT text FROM sources WHERE checksum < ? ORDER BY id",
        (2**32 * _SAMPLE // size - 2**31,),
    )
    model = SubwordModel.train([text for (text,) in sample]).model
    connection.execute(
        "UPDATE memory SET subwords = ?, subwords_learnt_from = ?", (zlib.compress(model), size)
    )
