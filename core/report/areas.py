"""Every 台区 that any analysis saw, with its name and place."""

from collections.abc import Iterable, Mapping

import pandas as pd

from core import columns as c
from core.analyses.loss import names as loss
from core.analyses.voltage.sheets import names as voltage
from core.report.names import NO_STATION
from core.result import Result
from core.tables import Tables

LABELS = [c.AREA_NAME, c.STATION, c.FEEDER, c.MANAGER]


def known_areas(tables: Tables, results: Mapping[str, Result], others: Iterable[pd.DataFrame] = ()) -> pd.DataFrame:
    """Indexed by 台区编号. Where they disagree, the ledger wins, and `others` lose."""
    listed = (("loss", loss.AREA_SHEET), ("voltage", voltage.OVERVIEW))
    rated = None if tables.loss is None else tables.loss.drop_duplicates(c.AREA_ID)
    frames = [
        tables.ledger,
        *(results[key].table(name).to_frame() for key, name in listed if key in results),
        rated,
        *others,
    ]
    labels = [frame.reindex(columns=[c.AREA_ID, *LABELS]).astype(object) for frame in frames if frame is not None]
    stacked = pd.concat([pd.DataFrame(columns=[c.AREA_ID, *LABELS], dtype=object), *labels])
    areas = stacked.mask(stacked.isin(["", NO_STATION])).groupby(c.AREA_ID).first().fillna("")
    return areas.replace({c.STATION: {"": NO_STATION}})
