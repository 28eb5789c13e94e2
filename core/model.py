"""A fitted model as arrays and JSON, saved with safetensors so that loading one runs no code."""

import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from core.arrays import Array
from core.files import replacing
from core.problems import refusal

FORMAT_VERSION = 1
SUFFIX = ".gsmodel"


@dataclass(frozen=True, eq=False)
class Model:
    """`kind` names the analysis that reads it; `version` is that analysis's layout of arrays and info."""

    kind: str
    version: int
    arrays: Mapping[str, Array]
    info: Mapping[str, Any]
    name: str = ""  # the file that it came from

    @property
    def checksum(self) -> int:
        """safetensors checks sizes only; a flipped bit in the weights would pass as a worse model."""
        return sum(zlib.crc32(np.asarray(array).tobytes()) for array in self.arrays.values())


def save_model(model: Model, path: Path) -> None:
    header = {"format": FORMAT_VERSION, "kind": model.kind, "version": model.version, "info": model.info}
    arrays = {name: np.asarray(array, order="C") for name, array in model.arrays.items()}
    header["checksum"] = model.checksum
    with replacing(path) as stream:
        stream.write(save(arrays, {"gridsight": json.dumps(header, ensure_ascii=False)}))


def load_model(path: Path) -> Model:
    try:
        with safe_open(path, framework="numpy") as file:
            header = json.loads((file.metadata() or {})["gridsight"])
            if header["format"] > FORMAT_VERSION:
                raise refusal("模型由更新版本的程序保存", "请升级程序", file=path.name)
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 - not a dict
        model = Model(header["kind"], header["version"], arrays, header["info"], path.name)
        if header["checksum"] != model.checksum:
            raise ValueError("checksum")
        return model
    except OSError as error:
        raise refusal("找不到或无法读取模型文件", "请检查文件位置", file=str(path)) from error
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise refusal("模型文件已损坏，或不是本程序保存的模型", "请重新保存或换一个模型", file=path.name) from error
