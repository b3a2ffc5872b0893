"""Translates parts with the model, and spends more only on those whose output fails a check."""

from collections.abc import Sequence
from typing import NamedTuple

from marianwrap.errors import MarianError
from marianwrap.marian.decoder import Hypothesis, MarianDecoder, Request
from marianwrap.models.folder import Model
from marianwrap.terms.glossary import Glossary
from marianwrap.text.masking import intact
from marianwrap.translation.drafts import Draft, Reading, text_of
from marianwrap.translation.forcing import Job, TermForcer
from marianwrap.translation.parts import Part
from marianwrap.translation.verification import faults, missing_terms, with_codes_intact


class Decoded(NamedTuple):
    text: str | None  # with the part's masks; None if the model gave nothing
    warnings: tuple[str, ...] = ()


class PartTranslator:
    def __init__(self, model: Model, decoder: MarianDecoder, repair: bool) -> None:
        self._model, self._decoder, self._repair = model, decoder, repair

    def translate(self, parts: Sequence[Part], glossary: Glossary | None) -> list[Decoded]:
        """If Marian dies, it is started again, and only a part that kills it once more is lost."""
        try:
            return self._translate(parts, glossary)
        except MarianError:
            # If even this fails, no part is to blame, and the error stands.
            self._decoder.decode([Request("")])
        return self._isolate(parts, glossary)

    def _isolate(self, parts: Sequence[Part], glossary: Glossary | None) -> list[Decoded]:
        try:
            return self._translate(parts, glossary)
        except MarianError as error:
            if len(parts) == 1:
                return [Decoded(None, (str(error),))]
        half = len(parts) // 2
        return self._isolate(parts[:half], glossary) + self._isolate(parts[half:], glossary)

    def _translate(self, parts: Sequence[Part], glossary: Glossary | None) -> list[Decoded]:
        readings = [Reading(part, self._model) for part in parts]
        lists = self._decoder.decode([Request(reading.line) for reading in readings])
        checked = glossary if self._repair else None
        best = [_choose(r, found, checked) for r, found in zip(readings, lists, strict=True)]
        texts = [reading.text(chosen) for reading, chosen in zip(readings, best, strict=True)]
        jobs = {}
        if checked and self._decoder.can_force:
            jobs = {
                index: Job(reading, reading.draft(best[index]))
                for index, reading in enumerate(readings)
                if missing_terms(texts[index], reading.part.terms, checked)
            }
            TermForcer(self._model, self._decoder, checked).repair(list(jobs.values()))
        results = []
        for index, (reading, text) in enumerate(zip(readings, texts, strict=True)):
            draft = jobs[index].draft if index in jobs else None
            text = text if draft is None else text_of(draft)
            if draft is None and not intact(text, reading.part.masked):
                draft = reading.draft(best[index])
            results.append(finished(text, draft, reading))
        return results


def _choose(reading: Reading, found: list[Hypothesis], glossary: Glossary | None) -> Hypothesis:
    """The likeliest of those with the fewest faults."""
    ranked = []
    for hypothesis in found:
        ranked.append((faults(reading.text(hypothesis), reading, glossary), len(ranked)))
        if not any(ranked[-1][0]):
            break
    return found[min(ranked)[1]] if found else Hypothesis((), 0.0, "")


def finished(text: str, draft: Draft | None, reading: Reading) -> Decoded:
    if not text.strip():
        return Decoded(None, ("the model gave no translation",))
    mended = with_codes_intact(text, draft, reading.part.masked)
    dropped = any(mask not in text for mask in reading.shown)
    return Decoded(mended, ("the model dropped an inline code; check its place",) * dropped)
