"""The one way in which kernels are compiled and cached.

Numba's cache notices edits to a kernel's own file alone, and two processes that add different
variants of one kernel at the same moment can mix them up. So a kernel has one signature, calls only
kernels of its own file or of this one, and each CPU model has a cache folder of its own.
"""

import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from llvmlite import binding, ir
from numba.extending import intrinsic
from platformdirs import user_cache_path

from granubench.files import digest, sha256

# All of fast-math but the promise that there is no NaN or infinity, which objectives do return.
_FAST_MATH = {"contract", "reassoc", "nsz", "arcp"}


def cache_folder(cpu: str, features: str) -> Path:
    root = os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("granubench")
    return Path(root) / f"kernels-{cpu}-{digest(features, numba.__version__, sha256(Path(__file__)))}"


_CACHE = cache_folder(binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten())


def kernel(function: Callable[..., Any]) -> Any:
    """Compile `function` on first use, and keep the machine code outside the installation."""
    previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(_CACHE)  # type: ignore[attr-defined]
    try:
        return numba.njit(cache=True, fastmath=_FAST_MATH, error_model="numpy")(function)
    finally:
        numba.config.CACHE_DIR = previous  # type: ignore[attr-defined]


def inline(function: Callable[..., Any]) -> Any:
    """A helper that is compiled into each kernel that calls it."""
    return numba.njit(fastmath=_FAST_MATH, error_model="numpy", forceinline=True)(function)


@intrinsic
def _power_of_two(context: Any, exponent: Any) -> Any:
    """2**exponent for a whole float, made by writing the exponent's bits."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        word = ir.IntType(64)
        biased = builder.add(builder.fptosi(arguments[0], word), word(1023))
        return builder.bitcast(builder.shl(biased, word(52)), ir.DoubleType())

    return numba.float64(numba.float64), generate


@inline
def vector_exp(x: float) -> float:
    """exp(x) for x < 700, to 3e-9 of its value. Unlike the C library's, loops over it vectorise."""
    return math.exp(x)
