"""Arrays that may not fit in memory. Their temporary files vanish with the last reference, or with the process."""

import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Lock

import numpy as np
from numpy.typing import DTypeLike

from core.arrays import Floats
from core.problems import refusal
from core.progress import Progress

IN_MEMORY_BYTES = 32 << 20


@contextmanager
def _space_needed() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise refusal(f"临时文件夹 {tempfile.gettempdir()} 空间不足或不可写", "请清理磁盘后重试") from error


class Spool:
    """Holds the readings of files as they were read, so that curves can be put together again without the files."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES, prefix="gridsight-")  # noqa: SIM115
        self._lock = Lock()
        weakref.finalize(self, self._file.close)

    def put(self, values: Floats) -> "Stored":
        with self._lock, _space_needed():
            offset = self._file.seek(0, 2)
            self._file.write(np.ascontiguousarray(values).data)
        return Stored(self, offset, values.shape, values.dtype)

    def fill(self, offset: int, values: Floats) -> None:
        with self._lock:
            self._file.seek(offset)
            self._file.readinto(values.data)


@dataclass(frozen=True)
class Stored:
    spool: Spool
    offset: int
    shape: tuple[int, ...]
    dtype: np.dtype[np.floating]

    def get(self) -> Floats:
        values = np.empty(self.shape, self.dtype)
        self.spool.fill(self.offset, values)
        return values


def all_missing(shape: tuple[int, int], dtype: DTypeLike, progress: Progress) -> Floats:
    """A new array of NaN, mapped to a file if it is large."""
    size = shape[0] * shape[1] * np.dtype(dtype).itemsize
    if size <= IN_MEMORY_BYTES:
        return np.full(shape, np.nan, dtype)
    block = np.full(1 << 20, np.nan, dtype).view(np.uint8)
    # Written, not merely extended: a full disk is then an error here, not a crash at first use.
    with _space_needed(), tempfile.TemporaryFile(prefix="gridsight-") as file:
        for start in range(0, size, len(block)):
            progress.check()
            file.write(block[: size - start].data)
        file.flush()
        return np.asarray(np.memmap(file, dtype, "r+", shape=shape))


def blocks_of(values: Floats) -> Iterator[slice]:
    """Runs of rows small enough to work on in memory."""
    size = max(1, 1_000_000 // max(values.shape[1], 1))
    return (slice(start, start + size) for start in range(0, len(values), size))
