"""The one way in which kernels are compiled and cached.

Numba's cache notices edits to a kernel's own file alone, and two processes that add different
variants of one kernel at the same moment can mix them up. So a kernel has one signature, calls only
kernels of its own file, of this one or of `lanes.py`, and each CPU model and source has its own cache folder.
"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import numpy as np
from llvmlite import binding, ir
from numba.extending import intrinsic, register_jitable

from granubench.core import lanes
from granubench.core.caches import cache_home, is_writable
from granubench.core.hashing import digest, sha256
from granubench.core.lanes import LANES, add_product, load, total, zeros

# All of fast-math but the promise that there is no NaN or infinity, which objectives do return.
_FAST_MATH = {"contract", "reassoc", "nsz", "arcp"}
_OPTIONS: dict[str, Any] = {"fastmath": _FAST_MATH, "error_model": "numpy", "no_cfunc_wrapper": True}
# The rows of a block for `add_tile`. At a power of two, its columns would evict each other from the cache.
TILE_ROWS = 31 * LANES
TILE = 4


def cache_folder(cpu: str, features: str) -> Path:
    root = os.environ.get("NUMBA_CACHE_DIR") or cache_home() / "granubench"
    shared = sha256(Path(__file__)), sha256(Path(lanes.__file__))
    return Path(root) / f"kernels-{cpu}-{digest(features, numba.__version__, *shared)}"


_CACHE = cache_folder(binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten())


def kernel(function: Callable[..., Any], variant: str = "", allocates: bool = True) -> Any:
    """Compile `function` on first use, and keep the machine code outside the installation.

    A second signature is a second kernel, with a `variant` name.
    """
    options: dict[str, Any] = {**_OPTIONS, "cache": is_writable(_CACHE), "_nrt": allocates}
    folder = _CACHE / digest(sha256(Path(function.__code__.co_filename)), variant)
    previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)  # type: ignore[attr-defined]
    try:
        return numba.njit(**options)(function)
    finally:
        numba.config.CACHE_DIR = previous  # type: ignore[attr-defined]


def bare_kernel(function: Callable[..., Any], variant: str = "") -> Any:
    """A kernel that makes and returns no array. It counts no references, so it compiles and runs sooner."""
    return kernel(function, variant, allocates=False)


def inline(function: Callable[..., Any]) -> Any:
    """A helper that is compiled into each kernel that calls it."""
    return register_jitable(forceinline=True, **_OPTIONS)(function)


@intrinsic
def _times_power_of_two(context: Any, value: Any, exponent: Any) -> Any:
    """value * 2**exponent for a whole exponent, made by adding to the exponent's bits."""
    fraction_bits = np.finfo(value.name).nmant

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        word, real = ir.IntType(value.bitwidth), arguments[0].type
        # Adding this constant leaves a whole number in the lowest bits, with no conversion instruction.
        whole = builder.bitcast(builder.fadd(arguments[1], real(1.5 * 2.0**fraction_bits)), word)
        bits = builder.add(builder.bitcast(arguments[0], word), builder.shl(whole, word(fraction_bits)))
        return builder.bitcast(bits, real)

    return value(value, value), generate


@inline
def vector_exp(x: float) -> float:
    """exp(x) for |x| < 41, to 3e-9 or the precision of x. Unlike the C library's, loops over it vectorise."""
    real = type(x)
    power = x * real(1.4426950408889634)
    # Far from the ends of single precision, so that products of results are never slow subnormal numbers.
    power = power if power > real(-60) else real(-60)
    power = power if power < real(60) else real(60)
    whole = np.rint(power)
    # The Chebyshev interpolant of 2**f on [-1/2, 1/2].
    f = power - whole
    value = real(0.0013400428177711937) + f * real(0.00015461444724808513)
    value = real(0.05550327226669895) + f * (real(0.00961805667843204) + f * value)
    value = real(1) + f * (real(0.6931472067028329) + f * (real(0.24022650922289554) + f * value))
    return _times_power_of_two(value, whole)  # type: ignore[call-arg]


@inline
def _add_each(sums: tuple, left: Any, right: tuple) -> tuple:
    return (
        add_product(sums[0], left, right[0]),
        add_product(sums[1], left, right[1]),
        add_product(sums[2], left, right[2]),
        add_product(sums[3], left, right[3]),
    )


@inline
def add_tile(
    sums: np.ndarray, i: int, j: int, left: np.ndarray, u: int, right: np.ndarray, v: int, length: int
) -> None:
    """sums[i:i+4, j:j+4] += left[u:u+4] @ right[v:v+4].T, over the lanes that hold `length` values.

    The 16 sums stay in registers. On small matrices that is about twice as fast as BLAS.
    """
    a = b = c = d = (zeros(), zeros(), zeros(), zeros())
    for r in range(0, length, LANES):
        four = load(right, (v, r)), load(right, (v + 1, r)), load(right, (v + 2, r)), load(right, (v + 3, r))
        a = _add_each(a, load(left, (u, r)), four)
        b = _add_each(b, load(left, (u + 1, r)), four)
        c = _add_each(c, load(left, (u + 2, r)), four)
        d = _add_each(d, load(left, (u + 3, r)), four)
    for k in range(TILE):
        sums[i, j + k] += total(a[k])
        sums[i + 1, j + k] += total(b[k])
        sums[i + 2, j + k] += total(c[k])
        sums[i + 3, j + k] += total(d[k])
