"""Files in, Tables out."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
from charset_normalizer import from_bytes

from core import columns as c
from core.curves import Channel, Clock, Curves, Level
from core.model import SUFFIX, load_model
from core.progress import Progress
from core.tables import Tables

IDS = {c.AREA_ID: str, c.CUSTOMER_ID: str}


def load_tables(paths: Iterable[Path | str], progress: Progress) -> Tables:
    files = [file for path in map(Path, paths) for file in (sorted(path.iterdir()) if path.is_dir() else [path])]
    frames, curves, reservoir, models = {}, [], {}, {}
    for number, file in enumerate(files):
        progress(number / len(files), f"读取 {file.name}")
        if file.suffix == SUFFIX:
            model = load_model(file)
            models[model.kind] = model
        elif file.suffix == ".csv":
            sample = b"".join(file.open("rb").readlines(65536))
            encoding = from_bytes(sample, cp_isolation=["utf_8", "gb18030", "utf_16"], threshold=1.0)[0].encoding
            frame = pd.read_csv(file, encoding=encoding, dtype=IDS, na_values=["--"])
            if c.MAIN_CAUSE in frame:
                frames["labels"] = frame.fillna("")
            elif c.SUPPLY_KWH in frame:
                frames["loss"] = frame.astype({c.DATE: "datetime64[s]"})
            elif {c.DATE, c.TIME, "date"} & set(frame):
                curves.append(_curves(frame))
        elif file.suffix == ".xlsx":
            sheets = pd.read_excel(file, sheet_name=None, engine="calamine", dtype=IDS)
            first = next(iter(sheets.values()))
            if c.PLANT_SHEET in sheets:
                reservoir = {n: s.rename(columns=lambda h: unicodedata.normalize("NFKC", h)) for n, s in sheets.items()}
            elif c.SUPPLY_KWH in first:
                frames["loss"] = first.astype({c.DATE: "datetime64[s]"})
            else:
                ledger = pd.read_excel(file, engine="calamine", dtype=IDS, header=0 if c.AREA_ID in first else 2)
                ledger = ledger.rename(columns={"额定容量（kVA）": c.CAPACITY_KVA})
                frames["ledger"] = ledger.astype(dict.fromkeys(ledger.select_dtypes("number"), float))
    names = tuple(file.name for file in files)
    return Tables(**frames, curves=tuple(curves), reservoir=reservoir, models=models, files=names)


def _curves(frame: pd.DataFrame) -> Curves:
    key = next((name for name in (c.CUSTOMER_ID, c.AREA_ID) if name in frame), None)
    level = {c.CUSTOMER_ID: Level.CUSTOMER, c.AREA_ID: Level.AREA, None: Level.OTHER}[key]
    ids, first, rows = np.unique(frame[key] if key else ["对象1"] * len(frame), return_index=True, return_inverse=True)
    areas = frame[c.AREA_ID].to_numpy(object)[first] if key == c.CUSTOMER_ID and c.AREA_ID in frame else None
    stamps = pd.to_datetime(frame[next(n for n in (c.TIME, c.DATE, "date") if n in frame)]).to_numpy("M8[s]")
    points = [name for name in frame if re.fullmatch(r"U\d+|\d\d:\d\d", name)]
    step = 86400 // len(points) if points else int(np.diff(np.unique(stamps)).min().astype(int))
    slots = (stamps - stamps.min()).astype(int) // step
    length = slots.max() + (len(points) or 1)
    clock = Clock(stamps.min() + (np.arange(length) + bool(points)) * step, step, bool(points))
    if points:
        names = frame.get("数据类型", pd.Series(c.VOLTAGE_V, frame.index))
        if "相别" in frame:
            names = frame["相别"].map({"A": "A相", "B": "B相", "C": "C相"}).fillna("") + names
        pieces = {name: (np.flatnonzero(names == name), points) for name in names.unique()}
    else:
        numeric = frame.select_dtypes("number")
        pieces = {name: (np.arange(len(frame)), [name]) for name in numeric}
    channels = {}
    for name, (taken, headers) in pieces.items():
        owners, at = np.unique(rows[taken], return_inverse=True)
        values = np.full((len(owners), length), np.nan, np.float32 if points else np.float64)
        values[at[:, None], slots[taken, None] + np.arange(len(headers))] = frame[headers].to_numpy()[taken]
        channels[name] = Channel(owners, values)
    return Curves(level, ids.astype(object), clock, channels, areas)
