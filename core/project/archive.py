"""The project file: a zip of `project.json` and one entry for each array. It is replaced atomically."""

import json
import math
import zipfile
import zlib
from pathlib import Path
from typing import IO

import numpy as np

from core import charts
from core.arrays import Array
from core.curves import Channel, Clock, Curves, Level
from core.files import replacing
from core.importing.frames import Records
from core.importing.parts import Part
from core.importing.readings import Piece, Readings
from core.importing.sources import Correction, JoinOffer, Mapped, Source, SourceColumn
from core.importing.storage import Stored, all_missing
from core.importing.verbatim import Verbatim
from core.importing.workspace import Workspace, _Assembled
from core.keys import Key
from core.model import Model
from core.problems import Problem, Severity, refusal
from core.profile import Profile
from core.progress import Progress
from core.project.codec import Decoder, Encoder
from core.project.contents import Outcome, Project
from core.result import Figure, Origin, Result
from core.table import Column, Fold, Table
from core.tables import Kind, Tables, Workbook

FORMAT_VERSION = 1
# These classes' names and fields are the file format: renaming or removing one needs a new version and a migration.
CLASSES = (
    *(Project, Outcome, Profile, Tables, Workbook, Kind, Curves, Clock, Channel, Level, Model, Problem, Severity),
    *(Workspace, _Assembled, Part, Records, Readings, Piece, Verbatim),
    *(Source, SourceColumn, Correction, Mapped, JoinOffer),
    *(Result, Figure, Origin, Table, Column, Fold, Key),
    *(charts.XYChart, charts.Series, charts.Limit, charts.BarChart, charts.Bars, charts.Matrix),
    *(charts.Network, charts.Edge, charts.Tone, charts.Style, charts.Scale),
)
_INDEX = "project.json"
_CHUNK_BYTES = 8 << 20


def save_project(project: Project, path: Path, progress: Progress) -> None:
    encode = Encoder(CLASSES)
    index = {"format": FORMAT_VERSION, "root": encode(project), "nodes": encode.nodes}
    steps = progress.parts([math.prod(array.shape) for array in encode.arrays])
    # Readings hardly compress, and trying would take ten times as long.
    with replacing(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(_INDEX, json.dumps(index), zipfile.ZIP_DEFLATED, 1)
        for number, (array, step) in enumerate(zip(encode.arrays, steps, strict=True)):
            if array.dtype == object:
                assert isinstance(array, np.ndarray)
                archive.writestr(str(number), json.dumps(array.ravel().tolist()), zipfile.ZIP_DEFLATED, 1)
            else:
                with archive.open(str(number), "w", force_zip64=True) as entry:
                    _write_numbers(array.get() if isinstance(array, Stored) else array, entry, step)


def load_project(path: Path, progress: Progress) -> Project:
    try:
        with zipfile.ZipFile(path) as archive:
            index = json.loads(archive.read(_INDEX))
            if index["format"] > FORMAT_VERSION:
                raise refusal("项目由更新版本的程序保存", "请升级程序", file=path.name)
            size = path.stat().st_size

            def read_array(number: int, dtype: str, shape: list[int]) -> Array:
                info = archive.getinfo(str(number))
                step = progress.part(info.header_offset / size, (info.header_offset + info.compress_size) / size)
                if np.dtype(dtype) == object:
                    return np.array(json.loads(archive.read(info)), object).reshape(shape)
                if math.prod(shape) * np.dtype(dtype).itemsize != info.file_size:
                    raise ValueError("size")
                with archive.open(info) as entry:
                    return _read_numbers(entry, np.dtype(dtype), shape, step)

            project = Decoder(CLASSES, index["nodes"], read_array)(index["root"])
            if not isinstance(project, Project):
                raise ValueError("root")
            return project
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise refusal("找不到或无法读取项目文件", "请检查文件是否已被移动", file=str(path)) from error
    except (OSError, EOFError, zipfile.BadZipFile, zlib.error, LookupError, TypeError, ValueError) as error:
        raise refusal("项目文件已损坏，或不是本程序保存的项目", "请改用备份，或重新导入数据", file=path.name) from error


def _write_numbers(array: Array, entry: IO[bytes], progress: Progress) -> None:
    data = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
    for start in range(0, len(data), _CHUNK_BYTES):
        progress(start / len(data))
        entry.write(data[start : start + _CHUNK_BYTES].data)


def _read_numbers(entry: IO[bytes], dtype: np.dtype[np.generic], shape: list[int], progress: Progress) -> Array:
    """Large curves go to temporary files, not a mapping of the project, which must stay free to be replaced."""
    is_curves = dtype.kind == "f" and len(shape) == 2
    array = all_missing((shape[0], shape[1]), dtype, progress) if is_curves else np.empty(shape, dtype)
    data = array.reshape(-1).view(np.uint8)
    for start in range(0, len(data), _CHUNK_BYTES):
        progress(start / len(data))
        data[start : start + _CHUNK_BYTES] = np.frombuffer(entry.read(_CHUNK_BYTES), np.uint8)
    return array
