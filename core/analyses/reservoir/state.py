"""A Study as the named arrays that a Result can save, and back."""

from collections.abc import Iterator, Mapping
from dataclasses import is_dataclass
from typing import Any, get_type_hints

import numpy as np

from core.analyses.reservoir.study import Study
from core.arrays import Array
from core.result import Result


def state_of(study: Study) -> dict[str, Array]:
    return dict(_flatten(study, "study"))


def study_of(result: Result) -> Study:
    return _rebuild(Study, result.state, "study")


def _is_record(kind: Any) -> bool:
    return isinstance(kind, type) and (is_dataclass(kind) or issubclass(kind, tuple))


def _flatten(value: Any, name: str) -> Iterator[tuple[str, Array]]:
    if _is_record(type(value)):
        for field in get_type_hints(type(value)):
            yield from _flatten(getattr(value, field), f"{name}.{field}")
    else:
        yield name, np.array(value, ndmin=1, order="C")


def _rebuild(kind: Any, state: Mapping[str, Array], name: str) -> Any:
    if _is_record(kind):
        return kind(*(_rebuild(hint, state, f"{name}.{field}") for field, hint in get_type_hints(kind).items()))
    # A copy: numba would compile its kernels again for a read-only array.
    return kind(state[name].item()) if kind in (bool, int, float) else np.array(state[name])
