"""What a glossary does to translations, and whether inline codes survive.

    python tools/bench_glossary.py covid MODEL       WMT21 terminology dev, and news
    python tools/bench_glossary.py software MODEL    a package that the model never saw
    python tools/bench_glossary.py codes MODEL       placeholders and capitals; needs msgfmt

Times mean something only on an idle machine.
"""

import argparse
import json
import random
import subprocess
import tempfile
import time
from pathlib import Path

from benchmark_models import DEV_PACKAGE, data, package
from sacrebleu import corpus_bleu, corpus_chrf

from marianwrap import Glossary, Translator, translate_document
from marianwrap.evaluation.scores import Evaluator
from marianwrap.formats.bilingual import read_units
from marianwrap.formats.wmt import read_sgml
from marianwrap.models.folder import Model
from marianwrap.terms.extraction import extract
from marianwrap.text.codes import find_codes


def translated(model, sources, glossary=None, repair=True):
    began = time.perf_counter()
    with Translator(model, glossary=glossary, repair=repair) as translator:
        targets = [result.target for result in translator.stream(sources)]
    return targets, time.perf_counter() - began


def row(name, scores, metrics, seconds):
    figures = (f"{metric} {getattr(scores, metric) or 0:.4g}" for metric in metrics.split())
    print(f"{name:38}", *figures, f"{seconds:.1f} s", sep="  ", flush=True)


def covid(model, pair, dev):
    sources = [unit.source for unit in read_units(data() / "tico19/dev.en-fr.tsv.gz", pair)]
    evaluator = Evaluator(read_sgml(data() / "wmt21-term/dev.en-fr.fr.sgm"), pair)
    official = Glossary.load(data() / "wmt21-term/terms-from-dev.en-fr.tsv", pair)
    systems = {"no glossary": (None, False), "WMT21, annotation alone": (official, False)}
    systems["WMT21"] = official, True
    for name, file in {"Facebook": "f_en-fr_XX.csv", "Google": "g_en_fr-FR.csv"}.items():
        systems[f"TICO-19, {name}"] = (
            Glossary.load(data() / "tico19/terminologies" / file, pair),
            True,
        )
    for name, (glossary, repair) in systems.items():
        targets, seconds = translated(model, sources, glossary, repair)
        metrics = "bleu term_accuracy window_2 window_3 one_minus_term"
        row(name, evaluator.score(targets), metrics, seconds)
    news = list(read_units(data() / "wmt-news/newstest2012.en-fr.tsv.gz", pair))[:1000]
    targets, _ = translated(model, [unit.source for unit in news])
    print("newstest2012, first 1,000:", corpus_bleu(targets, [[unit.target for unit in news]]))


def shuffled(name, pair):
    units = list({unit.source: unit for unit in read_units(package(name, pair), pair)}.values())
    random.Random(0).shuffle(units)
    return units


def software(model, pair, dev):
    units = shuffled(DEV_PACKAGE if dev else "gimp", pair)
    half = len(units) // 2
    glossary = Glossary([proposal.entry for proposal in extract(units[:half], pair, 400)], pair)
    test = [unit for unit in units[half:] if any(t.binding for t in glossary.find(unit.source))][
        :1000
    ]
    sources = [unit.source for unit in test]
    evaluator = Evaluator([unit.target for unit in test], pair, sources, glossary, term_edits=False)
    print(f"{len(test)} segments, each with a term; {len(glossary)} entries from the other half")
    metrics = "bleu chrf term_coverage binding_coverage form_accuracy dictionary_form_accuracy"
    for name, terms, repair in [
        ("no glossary", None, False),
        ("annotation alone", glossary, False),
        ("with repair", glossary, True),
    ]:
        targets, seconds = translated(model, sources, terms, repair)
        row(name, evaluator.score(targets), f"{metrics} plural_accuracy", seconds)
    right = []
    for unit, target in zip(test, targets, strict=True):
        terms = glossary.find(unit.source)
        places = glossary.locate(terms, unit.target), glossary.locate(terms, target)
        for term, wanted, found in zip(terms, *places, strict=True):
            if term.plural and wanted:
                form = target[slice(*found)].lower() if found else None
                right.append(form == unit.target[slice(*wanted)].lower())
    print(f"source plurals in the reference's form: {sum(right)} of {len(right)}")


def codes(model, pair, dev):
    units = [unit for name in ("git", "gimp") for unit in shuffled(name, pair)]

    def placeholders(text):
        return sorted(code.text for code in find_codes(text) if code.kind != "break")

    sources = [unit.source for unit in units if "%" in "".join(placeholders(unit.source))][:2000]
    with tempfile.TemporaryDirectory() as folder, Translator(model) as translator:
        template, catalog = Path(folder, "job.pot"), Path(folder, "job.po")
        entries = (
            f'#, c-format\nmsgid {json.dumps(s, ensure_ascii=False)}\nmsgstr ""\n'
            for s in set(sources)
        )
        template.write_text("\n".join(entries), encoding="utf-8")
        results = []
        translate_document(translator, template, catalog, results.append)
        command = [
            "msgfmt",
            "--check-format",
            "--use-fuzzy",
            "--statistics",
            "-o",
            "/dev/null",
            catalog,
        ]
        checked = subprocess.run(command, capture_output=True, text=True, check=False)
    kept = sum(
        r.origin != "failed" and placeholders(r.source) == placeholders(r.target) for r in results
    )
    placed = sum(any("dropped" in warning for warning in result.warnings) for result in results)
    print(f"{kept} of {len(results)} keep their placeholders; {placed} needed alignment for it")
    print(f"msgfmt exits with {checked.returncode}: {checked.stderr.strip()[-600:]}")
    prose = [unit for unit in units if not find_codes(unit.source) and unit.source.count(" ") > 2][
        :500
    ]
    for case in str.lower, str.upper:
        targets, _ = translated(model, [case(unit.source) for unit in prose])
        score = corpus_chrf([t.lower() for t in targets], [[unit.target.lower() for unit in prose]])
        print(f"{case.__name__} case: chrF {score.score:.1f}, ignoring case")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (covid, software, codes)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("model", type=Path)
    parser.add_argument("--dev", action="store_true", help="for `software`: the package to tune on")
    options = parser.parse_args()
    parts[options.part](options.model, Model.open(options.model).pair, options.dev)
