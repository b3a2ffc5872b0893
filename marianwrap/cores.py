"""How many cores this process may use."""

import os


def allowed_cores(cap: int | None = None) -> int:
    """The CPU affinity, lowered to Slurm's allocation and to the user's `--threads`."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    slurm = os.environ.get("SLURM_CPUS_PER_TASK", "")
    return min(limit for limit in (cores or 1, cap, slurm.isdigit() and int(slurm)) if limit)
