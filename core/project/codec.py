"""Trees of records, frames and arrays as JSON, with the arrays stored apart.

Only the listed record classes are ever rebuilt, so reading a project runs nothing that the file chooses.
A value that occurs twice is stored once, and is one object again when read.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields, is_dataclass
from datetime import datetime
from enum import Enum, StrEnum
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from core.arrays import Array
from core.importing.storage import Spool, Stored

# Takes an array's number, dtype and shape.
ArrayReader = Callable[[int, str, list[int]], Array]


class Encoder:
    """Call it on the root; then `nodes` and `arrays` hold what the returned JSON refers to."""

    def __init__(self, classes: Iterable[type]) -> None:
        self._classes = set(classes)
        self.nodes: list[Any] = []
        self.arrays: list[Array | Stored] = []
        # The value is kept with its number so that its id cannot be reused.
        self._seen: dict[int, tuple[int, Any]] = {}

    def __call__(self, value: Any) -> Any:
        match value:
            case StrEnum() if type(value) not in self._classes:
                # An analysis's own words, used as text.
                return value.value
            case Enum():
                return {"enum": self._name(value), "value": value.value}
            case np.datetime64():
                return {"time": str(value), "type": value.dtype.str}
            case np.generic():
                return self(value.item())
            case None | bool() | int() | float() | str():
                return value
            case datetime():
                return {"datetime": value.isoformat()}
            case Path():
                return {"path": str(value)}
            case tuple():
                return [self(item) for item in value]
            case list():
                return {"list": [self(item) for item in value]}
            case Mapping():
                return {"pairs": [[self(key), self(item)] for key, item in value.items()]}
        if id(value) not in self._seen:
            self.nodes.append(self._node(value))
            self._seen[id(value)] = len(self.nodes) - 1, value
        return {"node": self._seen[id(value)][0]}

    def _node(self, value: Any) -> Any:
        if isinstance(value, np.ndarray) and value.dtype == object and not set(map(type, value.flat)) <= {str}:
            return {"mixed": [self(item) for item in value.flat], "shape": value.shape}
        if isinstance(value, np.ndarray | Stored):
            self.arrays.append(value)
            kind = "spooled" if isinstance(value, Stored) else "array"
            return {kind: len(self.arrays) - 1, "type": value.dtype.str, "shape": value.shape}
        if isinstance(value, pd.DataFrame):
            columns = [
                [self(name), str(column.dtype), self(column.to_numpy(copy=True))] for name, column in value.items()
            ]
            index = self(value.index.to_numpy(copy=True))
            return {"frame": columns, "index": index, "index_name": value.index.name, "attrs": self(value.attrs)}
        name = self._name(value)
        assert is_dataclass(value)
        return {"record": name, "fields": {field.name: self(getattr(value, field.name)) for field in fields(value)}}

    def _name(self, value: Any) -> str:
        if type(value) not in self._classes:
            raise TypeError(f"A project cannot hold a {type(value).__qualname__}")
        return type(value).__name__


class Decoder:
    """A field that the file lacks takes its default, so adding one with a default needs no migration."""

    def __init__(self, classes: Iterable[type], nodes: list[Any], read_array: ArrayReader) -> None:
        self._classes = {cls.__name__: cls for cls in classes}
        self._read_array = read_array
        self._spool = Spool()
        # Each node refers only to earlier ones.
        self._nodes: list[Any] = []
        for node in nodes:
            self._nodes.append(self(node))

    def __call__(self, stored: Any) -> Any:
        match stored:
            case list():
                return tuple(map(self, stored))
            case {"node": number}:
                return self._nodes[number]
            case {"record": name, "fields": values}:
                return self._classes[name](**{field: self(value) for field, value in values.items()})
            case {"enum": name, "value": value}:
                return self._classes[name](value)
            case {"array": number, "type": dtype, "shape": shape}:
                return self._read_array(number, dtype, shape)
            case {"spooled": number, "type": dtype, "shape": shape}:
                return self._spool.put(self._read_array(number, dtype, shape))
            case {"mixed": items, "shape": shape}:
                return np.fromiter(map(self, items), object).reshape(shape)
            case {"datetime": text}:
                return datetime.fromisoformat(text)
            case {"list": items}:
                return list(map(self, items))
            case {"pairs": pairs}:
                return {self(key): self(item) for key, item in pairs}
            case {"path": text}:
                return Path(text)
            case {"time": text, "type": dtype}:
                return np.array(text, dtype)[()]
            case {"frame": columns, "index": index, "index_name": name, "attrs": attrs}:
                frame = pd.DataFrame(
                    {self(title): pd.Series(self(cells), dtype=dtype) for title, dtype, cells in columns}
                )
                frame.index = pd.Index(self(index), name=name)
                frame.attrs = self(attrs)
                return frame
            case dict():
                raise ValueError("Unknown entry")
        return stored
