"""Runs a recipe's stages in order, skipping those that are current."""

import fcntl
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import yaml

from marianwrap.errors import InputError
from marianwrap.marian.devices import choose_devices
from marianwrap.marian.trainer import Update, check_options
from marianwrap.outputs import write_text
from marianwrap.recipe.data_stages import data_stages
from marianwrap.recipe.resource_stages import resource_stages
from marianwrap.recipe.loading import Overrides, load_recipe
from marianwrap.recipe.model_stages import model_stages
from marianwrap.recipe.run import Run, load_json
from marianwrap.recipe.scoring_stages import scoring_stages
from marianwrap.recipe.stage import Stage

State = Literal["current", "pending", "running", "done"]

_LOCK = ".lock"


@dataclass(frozen=True)
class RunResult:
    folder: Path
    stages: dict[str, State]
    results: dict[str, Any] | None  # what results.json holds, once the run has got that far


def run_recipe(
    recipe: str | Path,
    out: str | Path | None = None,
    overrides: Overrides = (),
    *,
    until: str | None = None,
    dry_run: bool = False,
    devices: str | Sequence[int] | None = None,
    threads: int | None = None,
    marian: str | Path | None = None,
    on_stage: Callable[[str, State], None] | None = None,
    on_update: Callable[[Update], None] | None = None,
) -> RunResult:
    """Run a recipe file, or a shipped recipe by name. `overrides` maps dotted keys to values."""
    loaded = load_recipe(recipe, overrides)
    folder = Path(out or Path("runs", loaded.name)).absolute()
    run = Run(loaded, folder, choose_devices(devices, threads), marian, on_update)
    stages = [*data_stages(run), *model_stages(run), *resource_stages(run), *scoring_stages(run)]
    names = [stage.name for stage in stages]
    if until is not None:
        if until not in names:
            raise InputError(f"{until!r} is not a stage; this recipe has {', '.join(names)}")
        stages = stages[: names.index(until) + 1]
    _check(run, recipe)
    states: dict[str, State] = {}

    def enter(stage: Stage, state: State) -> None:
        states[stage.name] = state
        if on_stage:
            on_stage(stage.name, state)

    if dry_run:
        changing: set[Path] = set()
        for stage in stages:
            current = changing.isdisjoint(stage.inputs) and stage.is_current()
            changing.update(() if current else stage.outputs)
            enter(stage, "current" if current else "pending")
        return RunResult(folder, states, None)
    with _locked(folder):
        fields = loaded.model_dump(mode="json", exclude_none=True)
        write_text(folder / "recipe.used.yaml", yaml.safe_dump(fields, allow_unicode=True, sort_keys=False))
        for stage in stages:
            if stage.is_current():
                enter(stage, "current")
            else:
                enter(stage, "running")
                stage.run()
                enter(stage, "done")
    results = load_json(folder / "results.json") if "evaluate" in states else None
    return RunResult(folder, states, results)


def _check(run: Run, name: str | Path) -> None:
    """Find now what would otherwise fail after hours of training."""
    marian = run.marian
    for key, budget in ("training", run.recipe.training), ("adaptation", run.recipe.adaptation):
        if budget.marian and (fault := check_options(marian, budget.marian)):
            raise InputError(f"{name}: {key}.marian: {fault}")
    if run.recipe.glossary.files:
        from marianwrap.formats.glossaries import read_entries

        for path in run.recipe.glossary.files:
            read_entries(Path(path), run.pair)
    # Stages clear their folders, so these must not be somebody else's.
    if run.folder.is_dir() and any(run.folder.iterdir()) and not (run.folder / _LOCK).exists():
        raise InputError(f"{run.folder}: holds files that are not a run's; name an empty folder")


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / _LOCK).open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"{folder}: another run is writing this folder") from None
        yield
