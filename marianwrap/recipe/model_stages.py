"""The stages that make a recipe's model."""

import shutil
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from marianwrap.alignment.lexicon import Lexicon
from marianwrap.alignment.tokens import tokens
from marianwrap.errors import InputError
from marianwrap.marian.configs import SIZES, Corpus, Schedule, architecture, concat_factors
from marianwrap.marian.trainer import read_curve
from marianwrap.marian.vocabulary import Factor
from marianwrap.models.folder import (
    LEXICON,
    SOURCE_SUBWORDS,
    TARGET_SUBWORDS,
    Manifest,
    Model,
    write_model,
)
from marianwrap.models.folding import fold, with_factors
from marianwrap.models.importing import import_model
from marianwrap.models.weights import Weights
from marianwrap.outputs import replacing_folder
from marianwrap.recipe.data_stages import TRAINING, VALIDATION
from marianwrap.recipe.run import Run, save_json
from marianwrap.recipe.schema import HUB
from marianwrap.recipe.stage import Stage
from marianwrap.text.subwords import MASKS, Subwords, train_subwords
from marianwrap.training.augmentation import Augmenter, Example, Rates
from marianwrap.training.encoding import write_corpus
from marianwrap.training.examples import examples
from marianwrap.training.fitting import Fitting, assemble
from marianwrap.training.pairs import (
    AlignedPair,
    align_texts,
    read_aligned,
    read_texts,
    write_aligned,
)
from marianwrap.training.retrieval import matched_examples

MODEL = "model"
ALIGNED = "align/aligned.tsv"
IMPORTED = "import/model"
CURVE = "curve.json"
_SHELL = "subwords/shell"  # a model folder that has no weights yet
_START = "augment/start"  # the plain model, given factors
_LEXICON = f"align/{LEXICON}"
_WEIGHTS = "best.npz"
_RATES = ("factors.lowest_threshold", "factors.phrases", "factors.invented", "factors.matches")


def model_stages(run: Run) -> list[Stage]:
    recipe = run.recipe
    texts = [run / TRAINING]
    aligned = [run / ALIGNED, run / VALIDATION]
    align = Stage(run / "align", texts, [], [run / ALIGNED, run / _LEXICON], partial(_align, run))
    if recipe.model.start_from:
        plain = [run / IMPORTED]
        inputs = [path for path in [Path(recipe.model.start_from)] if path.exists()]
        stages = [
            Stage(
                run / "import",
                inputs,
                run.settings("pair", "model.start_from"),
                plain,
                partial(_import, run),
            ),
            align,
        ]
    else:
        shell = run / _SHELL
        one_pass = recipe.factors.combine == "concat"
        keys = "name", "pair", "seed", "model.size", "model.pieces", "model.joint_vocabulary"
        settings = [
            *run.settings(*keys, "model.max_length", "model.guided_alignment"),
            one_pass and _factors(run),
        ]
        encode = Stage(
            run / ("augment" if one_pass else "encode"),
            [shell, *aligned],
            run.settings("seed", *(_RATES if one_pass else ())),
            _corpora(run / ("augment" if one_pass else "encode")),
            partial(_encode_for_shell, run, one_pass),
        )
        members = [
            Stage(
                run / name,
                [shell, *encode.outputs],
                [*run.settings("training", "model.size"), seed, one_pass and recipe.factors.width],
                [run / name / _WEIGHTS, run / name / CURVE],
                partial(_train, run, run / name, encode.folder, seed),
            )
            for name, seed in _members(run, "train")
        ]
        subwords = Stage(run / "subwords", texts, settings, [shell], partial(_subwords, run))
        stages = [subwords, align, encode, *members]
        plain = [shell, *(member.outputs[0] for member in members)]
    if recipe.factors.combine != "sum":
        plain.append(run / _LEXICON)
        return [*stages, Stage(run / "assemble", plain, [], [run / MODEL], partial(_copy, run))]
    augment = Stage(
        run / "augment",
        [*plain, *aligned],
        run.settings("seed", "model.guided_alignment", *_RATES),
        [run / _START, *_corpora(run / "augment")],
        partial(_augment, run),
    )
    adapted = [
        Stage(
            run / name,
            augment.outputs,
            [*run.settings("adaptation", "model.size", "model.max_length"), seed],
            [run / name / _WEIGHTS, run / name / CURVE],
            partial(_adapt, run, run / name, member, seed),
        )
        for member, (name, seed) in enumerate(_members(run, "adapt"))
    ]
    weights = [member.outputs[0] for member in adapted]
    inputs = [run / _START, run / _LEXICON, *weights]
    folding = Stage(run / "fold", inputs, [], [run / MODEL], partial(_fold, run, weights))
    return [*stages, augment, *adapted, folding]


def _factors(run: Run) -> list[Factor]:
    return list(Factor) if run.recipe.factors.matches else [Factor.WORD, Factor.TERM, Factor.LEMMA]


def _members(run: Run, stage: str) -> list[tuple[str, int]]:
    """The stage name and the seed of each member of the ensemble."""
    return [
        (f"{stage}-{n + 1}" if n else stage, run.recipe.seed + n)
        for n in range(run.recipe.model.ensemble)
    ]


def _corpora(folder: Path) -> list[Path]:
    return [*Corpus.at(folder / "train"), *Corpus.at(folder / "valid")]


def _align(run: Run) -> None:
    texts = read_texts(run / TRAINING)
    write_aligned(run / ALIGNED, align_texts(texts, run.pair, run.devices.threads))
    Lexicon.learn(read_aligned(run / ALIGNED)).save(run / _LEXICON)


def _import(run: Run) -> None:
    source = (run.recipe.model.start_from or "").removeprefix(HUB)
    shutil.rmtree(run / IMPORTED, ignore_errors=True)
    unfolded = import_model(
        source, run / IMPORTED, run.pair, marian=run.named_marian
    ).manifest.unfolded
    if unfolded and run.recipe.factors.combine == "sum":
        raise InputError(f"{source}: has unfolded `{unfolded}` factors, and cannot be adapted")


def _subwords(run: Run) -> None:
    shape = run.recipe.model
    paths = {name: run / "subwords" / name for name in (SOURCE_SUBWORDS, TARGET_SUBWORDS)}
    size = shape.pieces or SIZES[shape.size].pieces
    learn = partial(train_subwords, size=size, seed=run.recipe.seed, threads=run.devices.threads)
    if shape.joint_vocabulary:
        learn(
            (text for pair in read_texts(run / TRAINING) for text in pair), paths[SOURCE_SUBWORDS]
        )
        paths[TARGET_SUBWORDS] = paths[SOURCE_SUBWORDS]
    else:
        for side, path in enumerate(paths.values()):
            learn((pair[side] for pair in read_texts(run / TRAINING)), path)
    source, target = (Subwords(path).vocabulary() for path in paths.values())
    manifest = Manifest(
        run.recipe.pair,
        masks=MASKS,
        guided_alignment=shape.guided_alignment,
        max_length=shape.max_length,
        provenance=[f"trained by the recipe {run.recipe.name}"],
    )
    if run.recipe.factors.combine == "concat":
        source = list(dict.fromkeys(source + target))  # lemmas are spelt in the target's pieces
        manifest = replace(manifest, factors=[str(f) for f in _factors(run)], unfolded="concat")
    with replacing_folder(run / _SHELL) as folder:
        write_model(folder, manifest, paths, (source, target), members=0)


def _encode(run: Run, model: Model, folder: Path, annotate: bool) -> None:
    recipe, pair = run.recipe, run.pair
    corpus = partial(read_aligned, run / ALIGNED)
    rates = Rates(recipe.factors.lowest_threshold, recipe.factors.phrases, recipe.factors.invented)
    augmenter = Augmenter(corpus(), pair, rates, recipe.seed)
    mixed = examples(
        corpus, augmenter, recipe.seed, annotate=annotate, codes=model.manifest.masks > 0
    )
    if annotate and recipe.factors.matches:
        lexicon, threads = Lexicon.load(run / _LEXICON), run.devices.threads
        mixed = chain(
            mixed, matched_examples(corpus, pair, lexicon, augmenter, recipe.seed, threads)
        )
    write_corpus(Corpus.at(folder / "train"), mixed, model)
    validation = (
        Example(AlignedPair(tokens(source, pair.source), tokens(target, pair.target), []))
        for source, target in read_texts(run / VALIDATION)
    )
    write_corpus(Corpus.at(folder / "valid"), validation, model)


def _encode_for_shell(run: Run, annotate: bool) -> None:
    _encode(run, Model.open(run / _SHELL), run / ("augment" if annotate else "encode"), annotate)


def _fitting(run: Run, model: Model, corpora: Path, seed: int, adapting: bool) -> Fitting:
    shape, size = run.recipe.model, SIZES[run.recipe.model.size]
    if shape.start_from:  # a small model's learning rate would ruin a large one
        width = Weights.load(model.weights[0]).config["dim-emb"]
        size = min(SIZES.values(), key=lambda size: abs(size.width - width))
    budget = run.recipe.adaptation if adapting else run.recipe.training
    phase = size.adaptation if adapting else size.training
    # One limit given alone is the only limit.
    updates = budget.updates or (10**7 if budget.minutes else phase.updates)
    minutes = budget.minutes or (None if budget.updates else phase.minutes)
    schedule = Schedule(
        updates,
        phase.learn_rate,
        min(phase.warmup, updates // 4 + 1),
        min(phase.check_every, updates // 4 + 1),
        shape.max_length * (2 if Factor.MATCH in model.factors else 1),
        seed,
        shape.guided_alignment,
        budget.marian,
    )
    training, validation = Corpus.at(corpora / "train"), Corpus.at(corpora / "valid")
    return Fitting(
        run.marian, run.devices, model, training, validation, schedule, minutes, run.on_update
    )


def _keep(trained: Path) -> None:
    shutil.copyfile(trained, trained.with_name(_WEIGHTS))
    save_json(trained.with_name(CURVE), read_curve(trained.parent)._asdict())


def _train(run: Run, folder: Path, corpora: Path, seed: int) -> None:
    recipe = run.recipe
    network = architecture(SIZES[recipe.model.size], tied=recipe.model.joint_vocabulary)
    if recipe.factors.combine == "concat":
        network |= concat_factors(recipe.factors.width)
    fitting = _fitting(run, Model.open(run / _SHELL), corpora, seed, adapting=False)
    _keep(fitting.from_nothing(folder, network))


def _trained(run: Run) -> Model:
    """The model as it is before adaptation."""
    if run.recipe.model.start_from:
        return Model.open(run / IMPORTED)
    weights = (run / name / _WEIGHTS for name, _ in _members(run, "train"))
    return Model.open(run / _SHELL).with_weights(weights)


def _copy(run: Run) -> None:
    assemble(_trained(run), run / MODEL)
    shutil.copyfile(run / _LEXICON, run / MODEL / LEXICON)


def _augment(run: Run) -> None:
    plain = _trained(run)
    manifest = replace(
        plain.manifest,
        guided_alignment=run.recipe.model.guided_alignment,
        provenance=[*plain.manifest.provenance, f"adapted by the recipe {run.recipe.name}"],
    )
    with replacing_folder(run / _START) as folder:
        with_factors(
            Model(plain.folder, manifest),
            folder,
            max(_factors(run), plain.factors, key=len),
            run.recipe.seed,
        )
    _encode(run, Model.open(run / _START), run / "augment", annotate=True)


def _adapt(run: Run, folder: Path, member: int, seed: int) -> None:
    start = Model.open(run / _START)
    fitting = _fitting(run, start, run / "augment", seed, adapting=True)
    _keep(fitting.onward(folder, start.weights[member]))


def _fold(run: Run, weights: list[Path]) -> None:
    factored = assemble(Model.open(run / _START).with_weights(weights), run / "fold" / "factored")
    with replacing_folder(run / MODEL) as folder:
        fold(factored, folder)
        shutil.copyfile(run / _LEXICON, folder / LEXICON)
