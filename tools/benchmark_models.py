"""Train the small models that the quality benchmarks use, from the corpora in MARIANWRAP_DATA.

    python tools/benchmark_models.py runs/bench [PAIR[+matches]...]

No model sees the packages that the benchmarks tune or test on, news, or COVID-19 text.
"""

import os
import shutil
import sys
from pathlib import Path

from marianwrap import run_recipe
from marianwrap.cli.progress import RunProgress

DEV_PACKAGE = "vlc"
HELD_OUT = {DEV_PACKAGE, "gimp", "git", "coreutils"}
# Plain and adapting updates.
UPDATES = {
    "en-fr": (4000, 4500),
    "en-ru": (1800, 2200),
    "ja-en": (1800, 1500),
    "cs-de": (900, 1100),
}
GENERAL = {
    "en-fr": {
        "biomed-en-fr/medline-train.en-fr.tsv.gz": None,
        "europarl-en-fr/europarl-2010.en-fr.tsv.gz": 30_000,
        "tatoeba-en-fr/anki-2019.en-fr.tsv.gz": 50_000,
    },
    "cs-de": {"tatoeba-other/tatoeba-test-v2021-08-07.cs-de.tsv.gz": None},
}


def data():
    return Path(os.environ["MARIANWRAP_DATA"], "data")


def package(name, pair):
    return data() / "software" / f"{name}.{pair}.tsv.gz"


def train(name, folder):
    pair, _, matches = name.partition("+")
    if matches and not (folder / name).exists():
        shutil.copytree(folder / pair, folder / name)  # to start from the same plain model
    software = sorted((data() / "software").glob(f"*.{pair}.tsv.gz"))
    corpus = [str(path) for path in software if path.name.split(".")[0] not in HELD_OUT]
    corpus += [
        {"path": str(data() / n), "sample": size} for n, size in GENERAL.get(pair, {}).items()
    ]
    overrides = {
        "pair": pair,
        "name": pair,
        "corpus": corpus,
        "memory": None,
        "glossary": None,
        "test": None,
        "split": {"dev": 300, "test": 10},
        "factors.matches": bool(matches),
        "model.pieces": 4000,
        "training.updates": UPDATES[pair][0],
        "adaptation.updates": UPDATES[pair][1],
    }
    with RunProgress() as shown:
        run_recipe(
            "en-fr",
            folder / name,
            overrides,
            until="fold",
            threads=1,
            on_stage=shown.on_stage,
            on_update=shown.on_update,
        )


if __name__ == "__main__":
    for name in sys.argv[2:] or [*UPDATES, "ja-en+matches"]:
        train(name, Path(sys.argv[1]))
