"""Scores several systems on a test set and on its parts, and picks examples to show."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from marianwrap.evaluation.scores import Evaluator
from marianwrap.formats.units import Unit
from marianwrap.memory.memory import Memory
from marianwrap.memory.scores import Match
from marianwrap.terms.glossary import Glossary
from marianwrap.text.languages import Pair

ALL, NEW = "all", "new"
BANDS = {"85-99%": 0.85, "70-84%": 0.7, "50-69%": 0.5, "no match": 0.0}
_EXAMPLES = 4  # of each kind
_EXAMPLE_LENGTH = 160


class System(NamedTuple):
    key: str
    label: str
    details: list[dict[str, Any]]  # as `--details` writes them


def compare_systems(
    systems: Sequence[System],
    test: Sequence[Unit],
    pair: Pair,
    memory: Memory | None,
    glossary: Glossary | None,
) -> dict[str, Any]:
    """The first system is the model alone, and the last has everything."""
    sets = {ALL: list(range(len(test)))}
    bands: dict[str, list[int]] = {}
    subsets: dict[str, list[int]] = {}
    for row, unit in enumerate(test):
        if unit.origin:
            subsets.setdefault(unit.origin, []).append(row)
    if memory:
        found = memory.search(
            [unit.source for unit in test], "words", min(filter(None, BANDS.values()))
        )
        names = [_band(unit, matches) for unit, matches in zip(test, found, strict=True)]
        sets[NEW] = [row for row, name in enumerate(names) if name]
        bands = {band: [row for row, name in enumerate(names) if name == band] for band in BANDS}

    def scored(groups: dict[str, list[int]]) -> dict[str, Any]:
        results = {}
        for name, rows in groups.items():
            if rows:
                references, sources = [test[i].target for i in rows], [test[i].source for i in rows]
                evaluator = Evaluator(references, pair, sources, glossary)
                scores = {
                    system.key: evaluator.score(
                        [system.details[i]["target"] for i in rows]
                    ).to_dict()
                    for system in systems
                }
                results[name] = {"segments": len(rows), "scores": scores}
        return results

    return {
        "systems": {
            system.key: {
                "label": system.label,
                "origins": Counter(line["origin"] for line in system.details),
                "warned": sum(bool(line["warnings"]) for line in system.details),
            }
            for system in systems
        },
        "sets": scored(sets),
        "bands": scored(bands),
        "subsets": scored(subsets),
        "examples": _examples(systems[0], systems[-1], test, glossary),
    }


def _band(unit: Unit, matches: list[Match]) -> str | None:
    if matches and matches[0].source == unit.source:
        return None
    return next(
        name for name, least in BANDS.items() if (matches[0].score if matches else 0) >= least
    )


def _examples(
    alone: System, full: System, test: Sequence[Unit], glossary: Glossary | None
) -> list[dict[str, Any]]:
    """The first few of each origin, in the test set's order: they are not picked for quality."""
    taken: Counter[tuple[str, bool]] = Counter()
    examples = []
    for unit, plain, line in zip(test, alone.details, full.details, strict=True):
        kind = line["origin"], line["origin"] == "model" and bool(line["terms"])
        wanted = _EXAMPLES // 2 if line["origin"] in ("memory", "copied") else _EXAMPLES
        if taken[kind] < wanted and len(unit.source) <= _EXAMPLE_LENGTH:
            taken[kind] += 1
            terms = glossary.find(unit.source) if glossary else []
            places = glossary.locate(terms, line["target"]) if glossary else []
            marks = {
                "source_terms": [(term.start, term.end) for term in terms],
                "target_terms": sorted(filter(None, places)),
            }
            examples.append(line | marks | {"reference": unit.target, "alone": plain["target"]})
    return sorted(examples, key=lambda example: example["origin"], reverse=True)
