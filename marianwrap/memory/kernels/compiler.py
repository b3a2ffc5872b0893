"""How the kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# Callers pass in every array, so the loops need no reference counts.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Callable from Python, without the GIL, and cached beside the source or in ~/.cache."""
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))
    except RuntimeError:  # neither place can be written
        return cast(Function, numba.njit(nogil=True, **_OPTIONS)(function))


def step(function: Function) -> Function:
    """Callable only from kernels."""
    compiler = numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)
    return cast(Function, compiler(function))
