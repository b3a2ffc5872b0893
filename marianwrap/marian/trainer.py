"""Running Marian's trainer, within a time budget and across interruptions."""

import ctypes
import logging
import re
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from marianwrap.errors import MarianError
from marianwrap.marian.configs import CHECKPOINT, write_config
from marianwrap.marian.program import Marian, failure, flags
from marianwrap.outputs import write_text

_UPDATE = re.compile(r"Up\. (\d+) : Sen\..*?: Cost ([\d.]+).*?: ([\d.]+) words/s")
_VALIDATION = re.compile(r"\[valid\].*? Up\. (\d+) : ce-mean-words : ([\d.]+)")
_UNEVEN = "all shards must have the same size"
_ATTEMPTS = 8
_PR_SET_PDEATHSIG = 1

_log = logging.getLogger(__name__)


class Update(NamedTuple):
    number: int
    loss: float
    words_per_second: float
    done: float  # share of the budget, of updates or of time, that is spent
    seconds_left: float


class Curve(NamedTuple):
    """Loss by update."""

    training: dict[int, float]
    validation: dict[int, float]


def check_options(marian: Marian, options: dict[str, Any]) -> str | None:
    """What Marian's own parser has against these training options, if anything."""
    command = [*marian.command("train"), *flags(options), "--dump-config", "minimal"]
    ran = subprocess.run(command, capture_output=True, text=True, check=False)
    fault = re.search(r"Error: (.*)", ran.stdout + ran.stderr)
    return fault[1] if fault else None


def train(
    marian: Marian,
    config: dict[str, Any],
    folder: Path,
    minutes: float | None = None,
    on_update: Callable[[Update], None] | None = None,
) -> Path:
    """Train in `folder`, going on from its checkpoint if it has one. Returns the best weights."""
    clock = folder / "seconds"
    spent = float(clock.read_text()) if clock.exists() and (folder / CHECKPOINT).exists() else 0.0
    budget = minutes * 60 if minutes else float("inf")
    for attempt in count(1) if spent < budget else ():
        write_config(folder / "train.yml", config)
        try:
            _run(marian, folder, int(config["after"].rstrip("u")), spent, budget, on_update)
            break
        except MarianError as error:
            if _UNEVEN not in str(error) or _device_count(config) == 1:
                raise
            config = _evenly_shared(config, halve=attempt >= _ATTEMPTS)
    losses = list(read_curve(folder).validation.values())
    best = folder / f"{CHECKPOINT}.best-ce-mean-words.npz"
    # While validation still improves, the updates since the last one are worth having.
    return best if losses and losses[-1] > min(losses) and best.exists() else folder / CHECKPOINT


def _device_count(config: dict[str, Any]) -> int:
    return len(config.get("devices", ())) or int(config["cpu-threads"])


def _evenly_shared(config: dict[str, Any], halve: bool) -> dict[str, Any]:
    """Marian aborts unless its devices divide the weights evenly, as a power of two always does.

    On a busy machine, a race at its start-up gives the same abort. Another attempt usually gets
    past that, and a single device always does.
    """
    devices = _device_count(config)
    even = 1 << (min(devices - halve, 64).bit_length() - 1)
    if even < devices:
        _log.warning("Marian cannot share this model among %d devices, and uses %d", devices, even)
    if "devices" in config:
        return config | {"devices": config["devices"][:even]}
    return config | {"cpu-threads": even}


def _run(
    marian: Marian,
    folder: Path,
    updates: int,
    spent: float,
    budget: float,
    on_update: Callable[[Update], None] | None,
) -> None:
    log = folder / "train.log"
    began = time.monotonic() - spent
    first: tuple[int, float] | None = None
    process = marian.start(
        "train",
        ["--config", str(folder / "train.yml")],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        preexec_fn=_die_with_parent(),
    )
    assert process.stdout
    deadline = threading.Timer(min(budget - spent, threading.TIMEOUT_MAX), process.terminate)
    with process, log.open("ab", buffering=0) as written:
        earlier = written.tell()
        try:
            for line in process.stdout:
                written.write(line)
                elapsed = time.monotonic() - began
                if b"Saving model" in line:
                    write_text(folder / "seconds", f"{elapsed:.1f}")
                if not (found := _UPDATE.search(line.decode(errors="replace"))):
                    continue
                number = int(found[1])
                if first is None:
                    first = number, elapsed
                    deadline.start()  # only now does SIGTERM leave a checkpoint
                elif on_update and number > first[0]:
                    pace = (elapsed - first[1]) / (number - first[0])
                    left = min(budget - elapsed, (updates - number) * pace)
                    done = min(1.0, max(number / updates, elapsed / budget))
                    on_update(Update(number, float(found[2]), float(found[3]), done, max(left, 0)))
        except BaseException:
            process.terminate()  # Marian saves a checkpoint, then exits
            written.write(process.stdout.read())
            write_text(folder / "seconds", f"{time.monotonic() - began:.1f}")
            raise
        finally:
            deadline.cancel()
    out_of_time = process.returncode == 128 + signal.SIGTERM and time.monotonic() - began >= budget
    if process.returncode and not out_of_time:
        raise failure(log, process.returncode, earlier)


def _die_with_parent() -> Callable[[], Any] | None:
    """Even after `kill -9`, no trainer may go on writing a folder that a rerun will use."""
    if sys.platform != "linux":
        return None
    prctl = ctypes.CDLL(None).prctl
    return lambda: prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def read_curve(folder: Path) -> Curve:
    log = (folder / "train.log").read_text(encoding="utf-8", errors="replace")
    return Curve(
        {int(found[1]): float(found[2]) for found in _UPDATE.finditer(log)},
        {int(found[1]): float(found[2]) for found in _VALIDATION.finditer(log)},
    )
