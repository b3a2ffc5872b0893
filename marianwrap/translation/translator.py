"""The one path from segments to translations: memory, then model, then checks."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Self, overload

from marianwrap.errors import InputError, MarianError
from marianwrap.formats.files import MAX_SEGMENT
from marianwrap.formats.units import Unit
from marianwrap.marian.devices import choose_devices
from marianwrap.marian.program import find_marian
from marianwrap.memory.memory import Memory
from marianwrap.memory.policies import Lookup, Policy, look_up
from marianwrap.models.folder import Model
from marianwrap.terms.audit import audit
from marianwrap.terms.glossary import Glossary
from marianwrap.text.languages import Pair, base_language
from marianwrap.text.masking import mask
from marianwrap.text.segment import Segment
from marianwrap.translation.decoding import PartTranslator
from marianwrap.translation.plans import Plan
from marianwrap.translation.repair import MatchRepairer
from marianwrap.translation.result import MatchUsed, TermUse, Translation
from marianwrap.translation.verification import number_differences

_log = logging.getLogger(__name__)

BLOCK = 1024  # segments read ahead, so that batches hold sentences of like length

_Path = str | PathLike[str]
Memories = Memory | _Path | Sequence[Memory | _Path] | None
Terms = Glossary | _Path | Sequence[_Path] | None


class Translator:
    """Keeps Marian running between calls. Threads may share it.

    `memory` and `glossary` take objects or paths; of several memories, the first has priority.
    With `repair=False`, terms are only annotated, and fuzzy matches only reported.
    """

    def __init__(
        self,
        model: _Path,
        memory: Memories = None,
        glossary: Terms = None,
        *,
        policy: str = "safe",
        score: str | None = None,
        threshold: float | None = None,
        repair: bool = True,
        beam: int | None = None,
        devices: str | Sequence[int] | None = None,
        threads: int | None = None,
        marian: _Path | None = None,
    ) -> None:
        self._model = Model.open(Path(model))
        self.pair: Pair = self._model.pair
        self._policy = Policy(policy, score, threshold)
        if beam is not None and beam < 1:
            raise InputError(f"the beam size must be 1 or more, not {beam}")
        chosen = choose_devices(devices, threads)
        self._threads = chosen.threads
        self._decoder = self._model.decoder(find_marian(marian), chosen, beam)
        self._parts = PartTranslator(self._model, self._decoder, repair)
        self._repair = repair
        self.glossary = self._as_glossary(glossary)
        with ExitStack() as stack:
            given = [memory] if isinstance(memory, Memory | str | PathLike) else memory or []
            self.memories = [
                one if isinstance(one, Memory) else stack.enter_context(self._open(one))
                for one in given
            ]
            for one in self.memories:
                self._check_pair("memory", one.pair)
            self._resources = stack.pop_all()
        self.repair_margin = self._model.tuned.repair_margin
        self._matches = None
        if repair and self.memories and policy == "safe" and self._decoder.can_force:
            self._matches = MatchRepairer(self._model, self._decoder, self.memories, self._policy)

    def _open(self, path: _Path) -> Memory:
        return Memory.open(Path(path), self.pair, subwords=self._model.folder / "source.spm")

    def _as_glossary(self, terms: Terms) -> Glossary | None:
        if isinstance(terms, Glossary):
            self._check_pair("glossary", terms.pair)
            return terms
        return Glossary.load(terms, self.pair) if terms else None

    def _check_pair(self, what: str, pair: Pair) -> None:
        if list(map(base_language, pair)) != list(map(base_language, self.pair)):
            raise InputError(f"the {what} is for {pair}, but the model translates {self.pair}")

    @overload
    def translate(self, segments: str | Segment, glossary: Terms = None) -> Translation: ...  # type: ignore[overload-overlap]
    @overload
    def translate(
        self, segments: Iterable[str | Segment], glossary: Terms = None
    ) -> list[Translation]: ...
    def translate(
        self, segments: str | Segment | Iterable[str | Segment], glossary: Terms = None
    ) -> Translation | list[Translation]:
        """One result for one string, or a list for several. `glossary` replaces the usual one."""
        if isinstance(segments, str | Segment):
            return next(self.stream([segments], glossary))
        return list(self.stream(segments, glossary))

    def stream(
        self, segments: Iterable[str | Segment], glossary: Terms = None
    ) -> Iterator[Translation]:
        """One result for each segment, in order, reading a block ahead."""
        terms = self.glossary if glossary is None else self._as_glossary(glossary)
        given = [segments] if isinstance(segments, str | Segment) else segments
        checked = (_checked(number, segment) for number, segment in enumerate(given, 1))
        while block := list(islice(checked, BLOCK)):
            yield from self._translate_block(block, terms)

    def _translate_block(self, block: list[Segment], terms: Glossary | None) -> list[Translation]:
        distinct = list(dict.fromkeys(block))
        lookups = dict(zip(distinct, self._look_up(distinct), strict=True))
        plans = {
            segment.text: Plan(segment.text, terms, self._model)
            for segment, lookup in lookups.items()
            if lookup.target is None
        }
        parts = list(dict.fromkeys(part for plan in plans.values() for part in plan.parts))
        decoded = dict(zip(parts, self._parts.translate(parts, terms), strict=True))
        results = {}
        for segment, lookup in lookups.items():
            if lookup.target is None or lookup.origin is None:
                result = plans[segment.text].translation(decoded)
            else:
                result = Translation(segment.text, lookup.target, lookup.origin)
                result.warnings += lookup.warnings
            result.match = lookup.match and MatchUsed(*lookup.match)
            results[segment] = result
        self._repair_matches({s: r for s, r in results.items() if r.origin == "model"}, terms)
        for result in results.values():
            self._audit(result, terms)
        copies = (results[segment] for segment in block)
        return [replace(one, terms=[*one.terms], warnings=[*one.warnings]) for one in copies]

    def _repair_matches(self, fresh: dict[Segment, Translation], terms: Glossary | None) -> None:
        if not self._matches or not fresh:
            return
        matched = [result.match is not None for result in fresh.values()]
        targets = [result.target for result in fresh.values()]
        try:
            repairs = self._matches.repair(list(fresh), matched, targets, terms)
        except MarianError as error:
            _log.warning("%d fuzzy matches were translated afresh: %s", sum(matched), error)
            return
        for result, repair in zip(fresh.values(), repairs, strict=True):
            if repair and (repair.evidence is None or repair.evidence.gain() > self.repair_margin):
                result.target, result.match = repair.target, MatchUsed(*repair.match)
                result.origin = "repaired" if repair.from_match else "model"
                result.warnings = []

    def _look_up(self, segments: list[Segment]) -> list[Lookup]:
        lookups = [Lookup()] * len(segments)
        if not self.memories:
            return lookups
        asked = {i: segment for i, segment in enumerate(segments) if segment.text.strip()}
        found = look_up(self.memories, asked.values(), self._policy, self._threads)
        for i, lookup in zip(asked, found, strict=True):
            lookups[i] = lookup
        # The space around a segment is layout, and must not cost it its match.
        padded = {
            i: Segment(text.strip(), context)
            for i, (text, context) in asked.items()
            if text != text.strip() and not ((match := lookups[i].match) and match.source == text)
        }
        found = look_up(self.memories, padded.values(), self._policy, self._threads)
        for (i, bare), lookup in zip(padded.items(), found, strict=True):
            if lookup.target is not None:
                before, _, after = segments[i].text.partition(bare.text)
                lookups[i] = lookup._replace(target=before + lookup.target.strip() + after)
        return lookups

    def _audit(self, result: Translation, glossary: Glossary | None) -> None:
        """Report what the translation does not keep of the glossary and of the numbers."""
        if result.origin in ("model", "repaired") and (
            numbers := number_differences(mask(result.source).text, mask(result.target).text)
        ):
            result.warnings.append(f"the numbers differ from the source's: {', '.join(numbers)}")
        if not glossary:
            return
        finding = next(audit(glossary, [Unit(result.source, result.target)]))
        result.terms = [
            TermUse(term.entry.source, term.target, used) for term, used in finding.terms
        ]
        result.obeys_glossary = not (finding.missing or finding.forbidden)
        why = ""
        if result.origin in ("memory", "substituted"):
            why = ": the memory's translation conflicts with the glossary"
        elif self._repair and not self._decoder.can_force:
            why = ": a model with unfolded factors cannot be forced"
        for term in finding.missing:
            result.warnings.append(
                f"{term.entry.source!r} is not translated as {term.target!r}{why}"
            )
        for rendering in finding.forbidden:
            result.warnings.append(f"{rendering!r} is forbidden by the glossary")

    def close(self) -> None:
        """Stop Marian, and close the memories that were given as paths."""
        self._resources.close()
        self._decoder.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _checked(number: int, segment: str | Segment) -> Segment:
    segment = segment if isinstance(segment, Segment) else Segment(segment)
    if not isinstance(segment.text, str):
        raise InputError(f"segment {number}: is {type(segment.text).__name__}, not a string")
    if len(segment.text) > MAX_SEGMENT:
        raise InputError(f"segment {number}: is longer than {MAX_SEGMENT:,} characters")
    try:
        segment.text.encode()
    except UnicodeEncodeError as error:
        raise InputError(f"segment {number}: has a lone surrogate at {error.start}") from None
    return segment
