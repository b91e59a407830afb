"""The one way in which kernels are compiled and cached.

Numba's cache notices edits to a kernel's own file alone, and two processes that add different
variants of one kernel at the same moment can mix them up. So a kernel has one signature, calls only
kernels of its own file or of this one, and each CPU model has a cache folder of its own.
"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import numpy as np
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
def _times_power_of_two(context: Any, value: Any, exponent: Any) -> Any:
    """value * 2**exponent for a whole exponent, made by adding to the exponent's bits."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        word, double = ir.IntType(64), ir.DoubleType()
        # Adding 1.5 * 2**52 leaves a whole number in the lowest bits, with no conversion instruction.
        whole = builder.bitcast(builder.fadd(arguments[1], double(1.5 * 2.0**52)), word)
        bits = builder.add(builder.bitcast(arguments[0], word), builder.shl(whole, word(52)))
        return builder.bitcast(bits, double)

    return numba.float64(numba.float64, numba.float64), generate


@inline
def vector_exp(x: float) -> float:
    """exp(x) for |x| < 200, to 3e-9 of its value. Unlike the C library's, loops over it vectorise."""
    power = x * 1.4426950408889634
    # Far from the smallest float, so that products of results never become slow subnormal numbers.
    power = power if power > -300.0 else -300.0
    power = power if power < 300.0 else 300.0
    whole = np.rint(power)
    f = power - whole
    # The Chebyshev interpolant of 2**f on [-1/2, 1/2].
    tail = 0.00961805667843204 + f * (0.0013400428177711937 + f * 0.00015461444724808513)
    value = 1.0 + f * (0.6931472067028329 + f * (0.24022650922289554 + f * (0.05550327226669895 + f * tail)))
    return _times_power_of_two(value, whole)  # type: ignore[call-arg]
