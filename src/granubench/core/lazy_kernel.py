"""Kernels for modules that must stay quick to import."""

from collections.abc import Callable
from typing import Any


def lazy_kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """As `compiled.bare_kernel`, but Numba is imported at the first call. No other kernel can call it."""
    compiled = None

    def call(*arguments: Any) -> Any:
        nonlocal compiled
        if compiled is None:
            from granubench.core.compiled import bare_kernel

            compiled = bare_kernel(function)
        return compiled(*arguments)

    return call
