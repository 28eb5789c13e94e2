"""Sets of rows packed 64 to a word, so that an intersection is counted with AND and popcount."""

from typing import Any

import numpy as np
from numba import int64
from numba.extending import intrinsic
from numpy.typing import NDArray

from core.arrays import Bools

Words = NDArray[np.uint64]

# Word operations in one kernel call: a few hundredths of a second between chances to cancel.
WORDS_PER_CALL = 100_000_000


def pack(flags: Bools) -> Words:
    """Pack the last axis, padded with zeros to whole words."""
    packed = np.packbits(flags, axis=-1, bitorder="little")
    padded = np.zeros((*flags.shape[:-1], -(-flags.shape[-1] // 64) * 8), np.uint8)
    padded[..., : packed.shape[-1]] = packed
    return padded.view(np.uint64)


@intrinsic
def popcount(_typing_context: Any, word: Any) -> Any:
    """LLVM's ctpop, for numba kernels. Loops over it vectorise where the processor allows."""
    return int64(word), lambda _context, builder, _signature, arguments: builder.ctpop(arguments[0])
