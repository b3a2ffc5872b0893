"""marianwrap evaluate: score translations against a reference."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

if TYPE_CHECKING:
    from marianwrap.evaluation.scores import Scores

# Each column's field, heading and decimals.
_COLUMNS = (
    ("bleu", "BLEU", 2),
    ("chrf", "chrF", 2),
    ("ter", "TER", 2),
    ("term_accuracy", "accuracy", 4),
    ("window_2", "window 2", 4),
    ("window_3", "window 3", 4),
    ("one_minus_term", "1-TERm", 4),
    ("term_coverage", "coverage", 4),
    ("form_accuracy", "form", 4),
)


def evaluate(
    hypotheses: Annotated[
        list[Path],
        typer.Argument(metavar="HYPOTHESIS...", help="Outputs, as lines or WMT SGML."),
    ],
    reference: Annotated[Path, typer.Option(help="Lines, or WMT SGML with or without term tags.")],
    source: Annotated[Path | None, typer.Option(help="The source text, for --terms.")] = None,
    terms: Annotated[list[Path] | None, typer.Option(help="A glossary. Repeatable.")] = None,
    pair: Annotated[str | None, typer.Option(help="Such as en-fr.")] = None,
    test: Annotated[
        Literal["bootstrap", "randomisation", "none"],
        typer.Option(help="The paired test of each output against the first."),
    ] = "bootstrap",
    term_edits: Annotated[bool, typer.Option(help="Compute 1-TERm.")] = True,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON line an output.")] = False,
) -> None:
    """Score translations: BLEU, chrF, TER, and the use of terms."""
    from marianwrap.evaluation.files import evaluate_files
    from marianwrap.text.languages import parse_pair

    results = evaluate_files(
        hypotheses,
        reference,
        source=source,
        terms=terms or (),
        pair=parse_pair(pair) if pair else None,
        test=None if test == "none" else test,
        term_edits=term_edits,
    )
    if not as_json:
        _print_table(hypotheses, results)
        return
    for path, scores in zip(hypotheses, results, strict=True):
        print(json.dumps({"hypothesis": str(path), **scores.to_dict()}, ensure_ascii=False))


def _print_table(paths: list[Path], results: list["Scores"]) -> None:
    first = results[0]
    columns = [column for column in _COLUMNS if column[0] in first.to_dict()]
    rows = [["", *(heading for _, heading, _ in columns)]]
    for path, scores in zip(paths, results, strict=True):
        rows.append([str(path), *(f"{getattr(scores, f):.{n}f}" for f, _, n in columns)])
        if p_values := scores.p_values:
            rows.append(
                ["  p", *(f"{p_values[f]:.4f}" if f in p_values else "" for f, *_ in columns)]
            )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *cells in rows:
        print("  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip())
    print()
    for path, scores in zip(paths, results, strict=True):
        if scores.terms is not None:
            surface = scores.surface_matches
            note = "" if surface is None else f" ({surface} on the surface)"
            print(f"{path}: {scores.terms_correct} of {scores.terms} terms{note}")
    print(f"BLEU {first.signature}\nchrF {first.chrf_signature}\nTER  {first.ter_signature}")
