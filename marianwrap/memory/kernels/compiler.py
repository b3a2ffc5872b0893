"""How the kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

# Callers pass in every array, so the loops need no reference counts.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
INLINED: Any = {"forceinline": True, "no_cpython_wrapper": True}

# numba compiles a function again for each integer type and each constant, unless given this one.
wide = cast(Callable[[Any], int], np.int64)


def kernel(function: Function) -> Function:
    """Callable from Python, without the GIL, and cached beside the source or in ~/.cache."""
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))
    except RuntimeError:  # neither place can be written
        return cast(Function, numba.njit(nogil=True, **_OPTIONS)(function))


def step(function: Function) -> Function:
    """Callable only from kernels."""
    return cast(Function, numba.njit(**INLINED, **_OPTIONS)(function))
