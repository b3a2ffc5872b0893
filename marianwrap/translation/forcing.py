"""Puts missing terms into translations.

Each term replaces the words that render it wrongly. The model's score picks the exact place,
then the term's form and its article. The model then goes on from there as from a forced prefix,
so that the rest agrees.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from marianwrap.alignment.tokens import tokens
from marianwrap.marian.decoder import Hypothesis, MarianDecoder, Request
from marianwrap.marian.vocabulary import UNKNOWN
from marianwrap.models.folder import Model
from marianwrap.terms.glossary import Glossary, TermMatch
from marianwrap.text.articles import alternatives
from marianwrap.text.masking import MASK
from marianwrap.text.morphology import stem
from marianwrap.text.words import is_unspaced
from marianwrap.translation.drafts import Cell, Draft, Reading, text_of
from marianwrap.translation.verification import faults, missing_terms

TUNE = {"forms": 8, "form_cost": 0.5, "left": 2.0, "norm": 1.0, "redecode": 0.0, "drop": 1.0, "contrast": None, "extra": 2.0}
_FORCED = -1  # among a cell's origins, marks a term that was put in


@dataclass
class Job:
    """A translation under repair."""

    reading: Reading
    draft: Draft
    given_up: list[TermMatch] = field(default_factory=list)
    removed: set[str] = field(default_factory=set)  # stems of the wrong renderings
    score: float = 0.0


class _Splice(NamedTuple):
    """Cells `start` to `end` give way to `form`, which follows the text `before`."""

    start: int
    end: int
    before: str
    form: str
    cost: float  # against it, in the model's log probability


class TermForcer:
    def __init__(self, model: Model, decoder: MarianDecoder, glossary: Glossary) -> None:
        self._model, self._decoder, self._glossary = model, decoder, glossary
        self._language = model.pair.target

    def repair(self, jobs: Sequence[Job]) -> None:
        """Change each job's draft to one that has its terms."""
        waiting = list(jobs)
        while work := [(job, term) for job in waiting if (term := self._next_term(job))]:
            waiting = [job for job, _ in work]
            self._splice(work)
        self._continue([job for job in jobs if any(_FORCED in c.origins for c in job.draft)])

    def _next_term(self, job: Job) -> TermMatch | None:
        terms = job.reading.part.terms
        missing = missing_terms(text_of(job.draft), terms, self._glossary)
        for term in missing:
            # Of several occurrences of one term, verification credits the first.
            alike = [t for t in terms if t.entry == term.entry and t not in job.given_up]
            for candidate in alike if len(alike) > 1 else ():
                linked = [job.draft[i] for i in _linked(job.draft, candidate)]
                if not self._has(text_of(linked), candidate):
                    return candidate
            if term in alike:
                return term
        return None

    def _has(self, text: str, term: TermMatch) -> bool:
        return self._glossary.verify([term], text)[0]

    def _splice(self, work: list[tuple[Job, TermMatch]]) -> None:
        renderings = self._renderings(work)
        places = self._best(
            work,
            [list(self._places(*item, cells)) for item, cells in zip(work, renderings, strict=True)],
        )
        wordings = [
            list(self._wordings(job, term, place)) if place else []
            for (job, term), place in zip(work, places, strict=True)
        ]
        for (job, term), splice in zip(work, self._best(work, wordings), strict=True):
            job.given_up.append(term)
            if splice:
                wrong = job.draft[splice.start : splice.end]
                job.removed.update(self._stems(text_of(wrong)))
                job.draft = self._spliced(job.draft, splice, term)

    def _renderings(self, work: list[tuple[Job, TermMatch]]) -> list[list[int]]:
        """The cells that render each term now."""
        contrast = TUNE["contrast"]
        if not (contrast if contrast is not None else not self._model.manifest.guided_alignment):
            return [_linked(job.draft, term) for job, term in work]
        # Unguided attention cannot be trusted: find the words that need the term to be likely.
        requests = []
        for job, term in work:
            reading = job.reading
            blind = [
                (UNKNOWN, factor) if term.start <= origin < term.end else (piece, factor)
                for (piece, factor), origin in zip(reading.tokens, reading.origins, strict=True)
            ]
            pieces = reading.pieces(text_of(job.draft)) or ()
            requests += [Request(reading.line, pieces), Request(self._model.spelling(blind), pieces)]
        scores = self._decoder.score(requests)
        renderings = []
        for number, (job, term) in enumerate(work):
            seeing, blinded = scores[2 * number : 2 * number + 2]
            drops = [one - other for one, other in zip(seeing, blinded, strict=True)]
            by_cell = job.reading.by_word(requests[2 * number].prefix, drops)[: len(job.draft)]
            floor = max(TUNE["drop"], max(by_cell, default=0) / 3)
            needy = [i for i, drop in enumerate(by_cell) if drop >= floor]
            renderings.append(needy or _linked(job.draft, term))
        return renderings

    def _places(self, job: Job, term: TermMatch, rendering: list[int]) -> Iterator[_Splice]:
        draft = job.draft
        free = [
            cell.text.strip().isalnum() or cell.text in ("-", "'", "’")
            for cell in draft
        ]  # fmt: skip
        for i, cell in enumerate(draft):
            free[i] &= _FORCED not in cell.origins
        wrong = [i for i in rendering if free[i] and self._is_content(draft[i].text)]
        wrong = wrong or [i for i in rendering if free[i]]
        spans = set()
        for first in wrong:
            for last in wrong:
                if 0 <= last - first <= 2 * term.target.count(" ") + 4:
                    spans.add((first, last + 1))
        for start, end in list(spans):
            if start and not draft[start - 1].origins - set(range(term.start, term.end)):
                spans.add((start - 1, end))
            spans.update((start - 1, end) for _ in [0] if draft[start].text[:1] != " ")
        near = _near(draft, term, len(job.reading.part.masked.text))
        if not wrong:
            spans.update((at, at + length) for at in near for length in (0, 1))
        spans = {(a, b) for a, b in spans if a >= 0 and b <= len(draft) and all(free[a:b])}
        # Should every replacement lose another term, the term can still go in beside them.
        spans.update((at, at) for at in (wrong[:1] or near[:1] or [len(draft)]))
        form = self._glossary.forms(term)[0]
        for start, end in sorted(spans):
            left = sum(not start <= i < end for i in wrong)
            extra = sum(i not in wrong and self._is_content(draft[i].text) for i in range(start, end))
            cost = TUNE["left"] * left + TUNE["extra"] * extra + (20 if wrong and start == end else 0)
            before = self._before(draft, start, end)
            yield _Splice(start, end, alternatives(before, form, self._language)[0] if before.endswith(("'", "’")) else before, form, cost)

    def _wordings(self, job: Job, term: TermMatch, place: _Splice) -> Iterator[_Splice]:
        before = self._before(job.draft, place.start, place.end)
        for rank, form in enumerate(self._glossary.forms(term)[: TUNE["forms"]]):
            for choice in alternatives(before, form, self._language) or [before]:
                yield place._replace(before=choice, form=form, cost=TUNE["form_cost"] * min(rank, 4))

    def _before(self, draft: Draft, start: int, end: int) -> str:
        before = text_of(draft[:start])
        if not before or is_unspaced(self._language):
            return before
        spaced = draft[start].text[:1].isspace() if start < end else before[-1] not in "'’(\"[“"
        return before + (draft[start].text[0] if start < end and spaced else " " * spaced)

    def _best(
        self, work: list[tuple[Job, TermMatch]], choices: list[list[_Splice]]
    ) -> list[_Splice | None]:
        """For each job, the likeliest splice that adds its term and loses no other."""
        options = [
            [
                (splice, text, pieces)
                for splice in splices
                for text in [_joined(job.draft, splice, self._language)]
                if (pieces := job.reading.pieces(text))
            ]
            for (job, _), splices in zip(work, choices, strict=True)
        ]
        requests = [
            Request(job.reading.line, pieces)
            for (job, _), found in zip(work, options, strict=True)
            for _, _, pieces in found
        ]
        scores = iter(self._decoder.score(requests))
        best: list[_Splice | None] = []
        for (job, _), found in zip(work, options, strict=True):
            terms = job.reading.part.terms
            lacking = len(missing_terms(text_of(job.draft), terms, self._glossary))
            scored = [(next(scores), splice, text) for splice, text, _ in found]
            scored.sort(key=lambda o: o[1].cost - sum(o[0]) - TUNE["norm"] * len(o[0]))
            best.append(None)
            for piece_scores, splice, text in scored:
                if len(missing_terms(text, terms, self._glossary)) < lacking:
                    best[-1], job.score = splice, sum(piece_scores) / len(piece_scores)
                    break
        return best

    def _spliced(self, draft: Draft, splice: _Splice, term: TermMatch) -> Draft:
        text = _joined(draft, splice, self._language)
        cells = [Cell(word) for word in tokens(text, self._language)]
        head = len(tokens(splice.before, self._language))
        tail = len(cells) - (len(draft) - splice.end)
        for i in range(len(cells)):
            if head <= i < tail:
                origins = frozenset({_FORCED, term.start})
            elif i >= tail:
                origins = draft[splice.end + i - tail].origins
            else:
                origins = draft[min(i, splice.start - 1)].origins
            cells[i] = Cell(cells[i].text, origins)
        return cells

    def _continue(self, jobs: list[Job]) -> None:
        """Let the model finish each draft from its last forced term, if it does that better."""
        work = []
        for job in jobs:
            last = max(i for i, cell in enumerate(job.draft) if _FORCED in cell.origins)
            more = any(cell.text.strip().isalpha() for cell in job.draft[last + 1 :])
            if more and (prefix := job.reading.pieces(text_of(job.draft[: last + 1]))):
                work.append((job, Request(job.reading.line, prefix)))
        lists = self._decoder.decode([request for _, request in work])
        for (job, _), hypotheses in zip(work, lists, strict=True):
            if better := next((h for h in hypotheses if self._improves(job, h)), None):
                job.draft = job.reading.draft(better)

    def _improves(self, job: Job, hypothesis: Hypothesis) -> bool:
        old, new = text_of(job.draft), job.reading.text(hypothesis)
        if hypothesis.score <= job.score + TUNE["redecode"]:
            return False
        had, has = self._stems(old), self._stems(new)
        if any(has[word] > had[word] for word in job.removed):  # the wrong rendering came back
            return False
        before, after = (faults(text, job.reading, self._glossary) for text in (old, new))
        return all(now <= then for now, then in zip(after, before, strict=True))

    def _is_content(self, word: str) -> bool:
        return len(word.strip()) > (0 if is_unspaced(self._language) else 3)

    def _stems(self, text: str) -> Counter[str]:
        words = filter(self._is_content, tokens(text, self._language))
        return Counter(stem(word.strip(), self._language) for word in words)


def _linked(draft: Draft, term: TermMatch) -> list[int]:
    return [i for i, c in enumerate(draft) if any(term.start <= at < term.end for at in c.origins)]


def _near(draft: Draft, term: TermMatch, length: int) -> list[int]:
    """Places beside the translations of the term's neighbours, for a term that was left out."""
    linked = [(at, i) for i, cell in enumerate(draft) for at in cell.origins if at != _FORCED]
    left = max(((at, i) for at, i in linked if at < term.start), default=None)
    right = min(((at, i) for at, i in linked if at >= term.end), default=None)
    places = [round(term.start / length * len(draft))]
    for neighbour in filter(None, (left, right)):
        places += [neighbour[1], neighbour[1] + 1]
    return list(dict.fromkeys(places))


def _joined(draft: Draft, splice: _Splice, language: str) -> str:
    form, after = splice.form, "".join(cell.text for cell in draft[splice.end :])
    old = text_of(draft[splice.start :])
    opens = not any(map(str.isalnum, MASK.sub("", splice.before)))
    if old[:1].isupper() and (opens or splice.before.rstrip()[-1] in '«"“„:.(') and form.islower():
        form = form[0].upper() + form[1:]
        if splice.start == splice.end and old[1:2].islower() and not language.startswith("de"):
            after = after.replace(old[0], old[0].lower(), 1)
    if (after[:1].isalnum() or (splice.start == splice.end and MASK.match(after))) and not is_unspaced(language):
        after = " " + after
    return splice.before + form + after
