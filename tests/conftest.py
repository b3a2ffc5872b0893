import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of public corpora and samples, which is not part of the project."""
    if not os.environ.get("MARIANWRAP_DATA"):
        pytest.skip("MARIANWRAP_DATA is not set")
    return Path(os.environ["MARIANWRAP_DATA"])


@pytest.fixture(scope="session")
def cli():
    """Run the command line as a process: cli("tm", "stats", path, stdin="...")."""

    def run(*arguments, stdin="", **options):
        command = [sys.executable, "-m", "marianwrap", *map(str, arguments)]
        return subprocess.run(
            command, input=stdin, capture_output=True, encoding="utf-8", check=False, **options
        )

    return run
