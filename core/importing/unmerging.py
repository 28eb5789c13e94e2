"""Tells the blanks that merged cells leave in a CSV from IDs and dates that are really missing."""

from itertools import accumulate, pairwise

import numpy as np

from core import columns
from core.importing.cells import text_of
from core.importing.layout import LEVELS, Layout
from core.importing.measures import plain_numbers
from core.importing.timing import TIME_NAMES
from core.importing.values import is_total_name

BLANK_SHARE = 0.3
_LABEL_COLUMNS = 8
_GROUPS = (columns.STATION, columns.FEEDER)
_KEYS = (*LEVELS, *TIME_NAMES, columns.DATA_TYPE, columns.PHASE)


def merged_labels(layout: Layout) -> list[str]:
    """The labels whose blanks mean "as above"."""
    figures = [plain_numbers(layout.sample(column)) for m in layout.measures[:4] for column in m.positions[:24]]
    filled = np.flatnonzero(np.isfinite(figures).any(axis=0)).tolist() if figures else range(len(layout.body))
    rows = [row for row in filled if not any(map(is_total_name, layout.body[row][:_LABEL_COLUMNS]))]
    samples = {name: layout.sample(layout.labels[name]) for name in (*_GROUPS, *_KEYS) if name in layout.labels}
    texts = {name: [text_of(sample[row]) for row in rows] for name, sample in samples.items()}
    merged = [name for name, own in texts.items() if name != columns.PHASE and _looks_merged(own)]
    for name in merged:
        texts[name] = list(accumulate(texts[name], _as_above))
    # Filling in what is really missing would make two rows of the same object and time.
    keys = set(zip(*(own for name, own in texts.items() if name in _KEYS), strict=True))
    return merged if len(keys) >= 0.9 * len(rows) else [name for name in merged if name in _GROUPS]


def _as_above(above: str, text: str) -> str:
    return text or above


def _looks_merged(texts: list[str]) -> bool:
    """Many blanks, under values that are never written twice in a row."""
    is_patchy = texts.count("") >= max(BLANK_SHARE * len(texts), 2) and texts[0] != ""
    return is_patchy and not any(text and text == below for text, below in pairwise(texts))
