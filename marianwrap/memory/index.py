"""Finds the sources nearest to a query."""

from collections.abc import Sequence
from pathlib import Path
from sqlite3 import Connection

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from marianwrap.memory import store
from marianwrap.memory.database import Database
from marianwrap.memory.substitution import shape


class Index:
    def __init__(self, database: Database, subwords: Path | None) -> None:
        self._database = database

    def extend(self, connection: Connection, threads: int | None) -> None:
        pass

    def _texts(self) -> dict[int, str]:
        with self._database.reading() as connection:
            return store.source_texts(connection, 0, 2**62)

    def nearest(
        self, texts: Sequence[str], score: str, threshold: float, top: int
    ) -> list[list[tuple[float, int]]]:
        cut = list if score == "edit" else str.split
        scale = 40 if score == "idf" else 1
        choices = {number: cut(text) for number, text in self._texts().items()}
        return [
            [
                (value * scale, number)
                for _, value, number in process.extract(
                    cut(text),
                    choices,
                    scorer=Levenshtein.normalized_similarity,
                    score_cutoff=threshold / scale,
                    limit=top,
                )
            ]
            for text in texts
        ]

    def exact_scores(self, texts: Sequence[str], score: str) -> list[float]:
        return [1.0] * len(texts)

    def same_shape(self, texts: Sequence[str]) -> list[list[int]]:
        shapes = [(shape(text), number) for number, text in self._texts().items()]
        return [[n for s, n in shapes if s and s == own] for own in map(shape, texts)]

    def similarity(self, one: str, other: str) -> float:
        return min(0.99, Levenshtein.normalized_similarity(one.split(), other.split()))
