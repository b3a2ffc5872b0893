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
from marianwrap.recipe.loading import Overrides, load_recipe
from marianwrap.recipe.model_stages import model_stages
from marianwrap.recipe.resource_stages import resource_stages
from marianwrap.recipe.run import Run, load_json
from marianwrap.recipe.scoring_stages import RESULTS, scoring_stages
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
    if not dry_run:
        states = run_stages(run, stages, on_stage)
        return RunResult(folder, states, load_json(run / RESULTS) if "evaluate" in states else None)
    states, changing = {}, set[Path]()
    for stage in stages:
        current = changing.isdisjoint(stage.inputs) and stage.is_current()
        changing.update(() if current else stage.outputs)
        states[stage.name] = "current" if current else "pending"
        if on_stage:
            on_stage(stage.name, states[stage.name])
    return RunResult(folder, states, None)


def run_stages(
    run: Run, stages: Sequence[Stage], on_stage: Callable[[str, State], None] | None
) -> dict[str, State]:
    states: dict[str, State] = {}
    with _locked(run.folder):
        fields = run.recipe.model_dump(mode="json", exclude_none=True)
        used = yaml.safe_dump(fields, allow_unicode=True, sort_keys=False)
        write_text(run / "recipe.used.yaml", used)
        for stage in stages:
            states[stage.name] = "current" if stage.is_current() else "done"
            if states[stage.name] == "done":
                if on_stage:
                    on_stage(stage.name, "running")
                stage.run()
            if on_stage:
                on_stage(stage.name, states[stage.name])
    return states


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


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    # Stages clear their folders, so these must not be somebody else's.
    if any(folder.iterdir()) and not (folder / _LOCK).exists():
        raise InputError(f"{folder}: holds files that are not a run's; name an empty folder")
    with (folder / _LOCK).open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"{folder}: another run is writing this folder") from None
        yield
