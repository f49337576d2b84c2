"""64-bit integers on every platform."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

_DEFAULT_IS_32_BIT = np.dtype(int) == np.int32


def as_64_bit(values: NDArray[Any]) -> NDArray[Any]:
    """Integers as a 64-bit platform would have made them. Anything else is returned as it is.

    In the browser NumPy counts, numbers and adds in 32 bits, where 46,341 squared wraps round silently.
    """
    return values.astype(np.int64) if _DEFAULT_IS_32_BIT and values.dtype == np.int32 else values
