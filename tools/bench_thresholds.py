"""The memory paper's Table 3, on Japanese-English software messages.

    python tools/bench_thresholds.py runs/bench/ja-en/model

Dev and test come from a package that the model never saw. The memory is the rest of that package
and all the others. Sentences (TEXT) and labels (ITEM) get a threshold each, tuned on dev.
"""

import random
import sys
from pathlib import Path

from benchmark_models import data, package
from sacrebleu import corpus_bleu

from marianwrap import Memory, Translator
from marianwrap.evaluation.tuning import tune
from marianwrap.formats.bilingual import read_units
from marianwrap.memory.policies import Policy, merge
from marianwrap.memory.scores import SCORES
from marianwrap.text.languages import Pair

PAIR, SIZE = Pair("ja", "en"), 1200


def main(model):
    held_out = package("gimp", PAIR)
    units = list(read_units(held_out, PAIR))
    random.Random(1).shuffle(units)
    memory = Memory(None, PAIR, subwords=model / "source.spm")
    others = sorted(set((data() / "software").glob(f"*.{PAIR}.tsv.gz")) - {held_out})
    memory.add(*others, units[2 * SIZE :])
    with Translator(model) as translator:
        outputs = [
            result.target for result in translator.stream(u.source for u in units[: 2 * SIZE])
        ]
    rows = [
        (unit.source, unit.target, output) for unit, output in zip(units, outputs, strict=False)
    ]
    print(f"{len(memory):,} units\n| Subset | System | Threshold | Dev | Test |")
    for name, is_sentence in ("ITEM", False), ("TEXT", True):
        dev, test = (
            list(zip(*(row for row in half if ("。" in row[0]) == is_sentence), strict=True))
            for half in (rows[:SIZE], rows[SIZE:])
        )
        tuning = tune([memory], *dev)["all"]
        sources, references, alone = test
        bleu = corpus_bleu(alone, [references]).score
        print(f"| {name} ({len(sources)}) | model alone | | {tuning.baseline:.1f} | {bleu:.1f} |")
        for score in SCORES:
            best = tuning.best_of(score)
            merged = merge([memory], sources, alone, Policy("threshold", score, best.threshold))
            bleu = corpus_bleu(merged, [references]).score
            print(f"| | `{score}` | {best.threshold:g} | {best.bleu:.1f} | {bleu:.1f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
