"""Examples as Marian's trainer reads them: tokens, with links that guide its attention."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from itertools import accumulate

from marianwrap.alignment.aligner import Links, format_links
from marianwrap.marian.configs import Corpus
from marianwrap.marian.vocabulary import Factor
from marianwrap.models.folder import Model
from marianwrap.outputs import replacing
from marianwrap.text.masking import MASK
from marianwrap.training.augmentation import Example
from marianwrap.translation.annotation import Annotated, annotate


def write_corpus(corpus: Corpus, examples: Iterable[Example], model: Model) -> None:
    with ExitStack() as stack:
        sources, targets, alignments = (
            stack.enter_context(
                stack.enter_context(replacing(path)).open("w", encoding="utf-8", newline="")
            )
            for path in corpus
        )
        for example in examples:
            annotated = annotate("".join(example.pair.source), example.hints, model, example.match)
            pieces, offsets = model.subwords[1].locate("".join(example.pair.target))
            sources.write(model.spelling(annotated.tokens) + "\n")
            targets.write(" ".join(pieces) + "\n")
            alignments.write(format_links(_piece_links(example, annotated, pieces, offsets)) + "\n")


def _piece_links(
    example: Example, source: Annotated, pieces: list[str], offsets: list[tuple[int, int]]
) -> Links:
    """One source piece for each aligned target piece. A term's pieces point at its lemma's."""
    pair = example.pair
    source_words = _words_of(source.offsets, pair.source)
    term_of = {
        word: index
        for index, (start, end, _) in enumerate(example.hints)
        for word in range(*_words_of([(0, start + 1), (0, end + 1)], [*pair.source, " "]))
    }
    # A group is an annotated term (numbered below zero) or else a source word.
    source_pieces = defaultdict(list)
    for at, (word, (_, factor)) in enumerate(zip(source_words, source.tokens, strict=True)):
        if factor in (Factor.WORD, Factor.LEMMA):
            source_pieces[~term_of[word] if factor is Factor.LEMMA else word].append(at)
    group_of = {j: ~term_of[i] if i in term_of else i for i, j in pair.links}
    masks = {
        piece: at
        for at, (piece, factor) in enumerate(source.tokens)
        if factor is Factor.WORD and MASK.match(piece)
    }
    links = [(len(source.tokens), len(pieces))]
    target_pieces = defaultdict(list)
    for at, word in enumerate(_words_of(offsets, pair.target)):
        if pieces[at] in masks:
            links.append((masks[pieces[at]], at))
        elif word in group_of:
            target_pieces[group_of[word]].append(at)
    for group, places in target_pieces.items():
        if origins := source_pieces[group]:
            same = {source.tokens[origin][0]: origin for origin in origins}
            links += [
                (same.get(pieces[at], origins[rank * len(origins) // len(places)]), at)
                for rank, at in enumerate(places)
            ]
    return sorted(links)


def _words_of(offsets: Sequence[tuple[int, int]], words: Sequence[str]) -> list[int]:
    ends = list(accumulate(map(len, words)))
    return [bisect_left(ends, end) for _, end in offsets]
