from collections.abc import Callable
from typing import Any

import numba


def kernel(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """Compile with Numba, free of the GIL. The result is cached beside the source, or else in the user's home."""

    def compiled(function: Callable[..., Any]) -> Any:
        try:
            return numba.njit(function, cache=True, nogil=True, **options)
        except RuntimeError:  # neither can be written to
            return numba.njit(function, nogil=True, **options)

    return compiled
