"""marianwrap translate: text, documents and folders."""

import json
import queue
import re
import sys
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated

import typer

from marianwrap.cli.options import DevicesOption, MarianOption, ThreadsOption
from marianwrap.errors import InputError

if TYPE_CHECKING:
    from marianwrap.translation.result import Translation
    from marianwrap.translation.translator import Translator

_PAUSE = 0.2  # seconds without input after which the lines so far are answered
_WARNINGS_SHOWN = 50


def translate(
    source: Annotated[
        Path | None,
        typer.Argument(metavar="[INPUT]", help="Text, XLIFF, PO or a folder; else standard input."),
    ] = None,
    *,
    model: Annotated[Path, typer.Option(help="A model folder.")],
    tm: Annotated[
        list[Path] | None,
        typer.Option(help="A stored memory or bilingual file; the first has priority."),
    ] = None,
    terms: Annotated[list[Path] | None, typer.Option(help="A glossary.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Standard output if left out.")
    ] = None,
    details: Annotated[Path | None, typer.Option(help="Write a JSON line a segment here.")] = None,
    policy: Annotated[str, typer.Option(help="safe or threshold.")] = "safe",
    score: Annotated[str | None, typer.Option(help="edit, idf or words.")] = None,
    threshold: Annotated[float | None, typer.Option(help="The least score of a match.")] = None,
    repair: Annotated[bool, typer.Option(help="Force terms, and repair fuzzy matches.")] = True,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit with 1 if the glossary is not obeyed.")
    ] = False,
    beam: Annotated[int | None, typer.Option(min=1, help="By default, the model's.")] = None,
    devices: DevicesOption = None,
    threads: ThreadsOption = None,
    marian: MarianOption = None,
) -> None:
    """Translate with a model, reusing memories and obeying glossaries."""
    from marianwrap.outputs import replacing
    from marianwrap.translation.translator import Translator

    _check_paths(source, output, details, [*(tm or ()), *(terms or ())])
    with ExitStack() as stack:
        translator = stack.enter_context(
            Translator(
                model,
                tm,
                terms,
                policy=policy,
                score=score,
                threshold=threshold,
                repair=repair,
                beam=beam,
                devices=devices,
                threads=threads,
                marian=marian,
            )
        )
        tally = _Tally(None)
        if details:
            scratch = stack.enter_context(replacing(details))
            tally = _Tally(stack.enter_context(scratch.open("w", encoding="utf-8")))
        refusals = _run(translator, source, output, tally)
    tally.summarise()
    if refusals:
        raise InputError("\n".join(refusals))
    if tally.origins["failed"] or (strict and tally.disobeyed):
        raise typer.Exit(1)


def _check_paths(
    source: Path | None, output: Path | None, details: Path | None, resources: list[Path]
) -> None:
    from marianwrap.translation.documents import is_bilingual_document

    if source and not source.exists():
        raise InputError(f"{source}: no such file or folder")
    if source and not output and (source.is_dir() or is_bilingual_document(source)):
        raise InputError(f"{source}: name its translation with -o")
    for written, others in (output, resources), (details, [source, output, *resources]):
        if written and not written.is_char_device():
            for other in filter(None, others):
                if written.resolve() == other.resolve():
                    raise InputError(f"{written}: is named twice, and would be overwritten")


class _Tally:
    def __init__(self, details: IO[str] | None) -> None:
        self._details = details
        self.origins: Counter[str] = Counter()
        self.warned = self.disobeyed = 0

    def add(self, result: "Translation") -> None:
        self.origins[result.origin] += 1
        self.warned += bool(result.warnings)
        self.disobeyed += not result.obeys_glossary
        if self._details:
            self._details.write(json.dumps(result.to_dict()) + "\n")
        if self.warned <= _WARNINGS_SHOWN or result.origin == "failed":
            for warning in result.warnings:
                typer.echo(f"warning: segment {self.origins.total()}: {warning}", err=True)

    def summarise(self) -> None:
        if self.origins.total() > 1:
            origins = ", ".join(f"{n:,} {origin}" for origin, n in self.origins.most_common())
            hint = " (--details lists all)" if self.warned > _WARNINGS_SHOWN else ""
            total = f"{self.origins.total():,} segments"
            typer.echo(f"{total}: {origins}; {self.warned:,} with warnings{hint}", err=True)


def _run(
    translator: "Translator", source: Path | None, output: Path | None, tally: _Tally
) -> list[str]:
    """Returns why files of a folder were refused."""
    from marianwrap.formats.files import create_text
    from marianwrap.formats.plain import read_lines
    from marianwrap.translation.documents import check_kind, translate_document, translate_folder

    def line(result: "Translation") -> str:
        tally.add(result)
        return re.sub(r"\r?\n", " ", result.target)

    if source and output and source.is_dir():
        reports = translate_folder(translator, source, output, tally.add)
        return [report.error for report in reports if report.error]
    if source and output:
        translate_document(translator, source, output, tally.add)
    elif output:
        with create_text(output) as file:
            file.writelines(f"{line(result)}\n" for result in translator.stream(read_lines(None)))
    else:
        if source:
            check_kind(source)
        for lines in [read_lines(source)] if source else _bursts():
            sys.stdout.writelines(f"{line(result)}\n" for result in translator.stream(lines))
            sys.stdout.flush()
    return []


def _bursts() -> Iterator[list[str]]:
    """Standard input in blocks, cut short when it pauses: the writer may be awaiting an answer."""
    from marianwrap.formats.plain import decode_lines
    from marianwrap.translation.translator import BLOCK

    arrived: queue.Queue[str | Exception | None] = queue.Queue(2 * BLOCK)

    def read() -> None:
        try:
            # A file of its own, since Python cannot exit while a thread waits on sys.stdin.
            with open(sys.stdin.fileno(), "rb", closefd=False) as file:
                for line in decode_lines(file, "standard input"):
                    arrived.put(line.removesuffix("\n").removesuffix("\r"))
            arrived.put(None)
        except (InputError, OSError) as error:
            arrived.put(error)

    threading.Thread(target=read, daemon=True).start()
    pause = 0.01 if sys.stdin.isatty() else _PAUSE
    lines: list[str] = []
    while True:
        try:
            item = arrived.get(timeout=pause if lines else None)
        except queue.Empty:
            yield lines
            lines = []
            continue
        if not isinstance(item, str):
            yield lines
            if item:
                raise item
            return
        lines.append(item)
        if len(lines) == BLOCK:
            yield lines
            lines = []
