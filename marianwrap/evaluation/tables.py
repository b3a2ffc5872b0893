"""The tables of a run's results, as rows of text for the terminal and the report alike."""

from collections.abc import Mapping
from typing import Any, NamedTuple

_TITLES = {"all": "Whole test set", "new": "Segments that are not in the memory"}


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]


def score_tables(results: Mapping[str, Any], group: str = "sets") -> list[Table]:
    """One table for each set of segments in `results[group]`."""
    tables = []
    for name, scored in results[group].items():
        has_terms = any("term_accuracy" in scores for scores in scored["scores"].values())
        rows = [
            [results["systems"][key]["label"], *(f"{scores[m]:.1f}" for m in ("bleu", "chrf", "ter"))]
            + ([f"{scores['term_accuracy']:.1%}"] if has_terms else [])
            for key, scores in scored["scores"].items()
        ]
        title = f"{_TITLES[name] if group == 'sets' else name} ({scored['segments']:,})"
        tables.append(Table(title, ["System", "BLEU", "chrF", "TER", *["Terms"] * has_terms], rows))
    return tables


def band_table(results: Mapping[str, Any]) -> Table:
    bands = results["bands"]
    rows = [
        [system["label"], *(f"{band['scores'][key]['bleu']:.1f}" for band in bands.values())]
        for key, system in results["systems"].items()
    ]
    header = ["System", *(f"{name} ({band['segments']:,})" for name, band in bands.items())]
    return Table("BLEU by the score of the best match", header, rows)


def origin_table(results: Mapping[str, Any]) -> Table:
    systems = results["systems"].values()
    origins = sorted({origin for system in systems for origin in system["origins"]})
    rows = [
        [s["label"], *(f"{s['origins'].get(origin, 0):,}" for origin in origins), f"{s['warned']:,}"]
        for s in systems
    ]
    return Table("Where translations came from", ["System", *origins, "with warnings"], rows)
