"""Every 台区 that the ledger or the curves name, with what is on file about it."""

from dataclasses import dataclass, replace

import numpy as np

from core import columns
from core.analyses.voltage.case import Nameplate
from core.arrays import Array, Bools, Floats, Ints, Texts
from core.curves import Channel, Curves, Level
from core.measures import loading, voltages
from core.measures.clocks import positions
from core.tables import Tables

UNASSIGNED = "未归属"
_NAMEPLATE = {
    "capacity_kva": columns.CAPACITY_KVA,
    "customers": columns.CUSTOMERS,
    "pv_customers": columns.PV_CUSTOMERS,
    "radius_m": columns.RADIUS_M,
    "line_length_km": columns.LINE_LENGTH_KM,
    "trunk_mm2": columns.TRUNK_MM2,
}


@dataclass(frozen=True, eq=False)
class Areas:
    """Arrays have a row per 台区, sorted by ID."""

    ids: Texts
    names: Texts
    stations: Texts
    feeders: Texts
    managers: Texts
    in_ledger: Bools
    values: dict[str, Floats]  # by the names of Nameplate's fields

    def __len__(self) -> int:
        return len(self.ids)

    def rows_of(self, ids: Texts) -> Ints:
        """-1 for an ID that is not here."""
        rows = {area_id: row for row, area_id in enumerate(self.ids)}
        return np.fromiter((rows.get(area_id, -1) for area_id in ids), np.int64, len(ids))

    def nameplate(self, row: int) -> Nameplate:
        return Nameplate(**{name: float(values[row]) for name, values in self.values.items()})

    def title(self, row: int) -> str:
        return self.names[row] or self.ids[row]


def transformer_curves(tables: Tables) -> list[Curves]:
    """A file that names no 台区 and no customer is taken for one transformer's, if it has a voltage."""
    return tables.curves_of(Level.AREA) + tables.curves_of(Level.OTHER, *voltages.INDICATORS)


def customer_curves(tables: Tables) -> list[Curves]:
    return tables.curves_of(Level.CUSTOMER, *voltages.INDICATORS)


def areas_of_customers(tables: Tables, curves: Curves) -> Texts:
    """Each customer's 台区, or "". Where the voltage file does not say, another of the customer's files may."""
    areas = np.full(len(curves.ids), "", object) if curves.areas is None else curves.areas.copy()
    for other in tables.curves_of(Level.CUSTOMER):
        unknown = np.flatnonzero(areas == "")
        if len(unknown) and other is not curves and other.areas is not None:
            known = dict(zip(other.ids, other.areas, strict=True))
            areas[unknown] = [known.get(customer, "") for customer in curves.ids[unknown]]
    return areas


def narrowed(tables: Tables, area_id: str, customer_id: str = "") -> Tables:
    """What concerns one 台区; if a customer is named, without its other customers."""
    kept = [_take(curves, curves.ids == area_id) for curves in transformer_curves(tables)]
    for curves in customer_curves(tables):
        placed = replace(curves, areas=areas_of_customers(tables, curves))
        kept.append(_take(placed, np.asarray(curves.ids == customer_id if customer_id else placed.areas == area_id)))
    ledger, loss = (
        frame[frame[columns.AREA_ID] == area_id] if frame is not None else None
        for frame in (tables.ledger, tables.loss)
    )
    return Tables(ledger, loss, tuple(curves for curves in kept if len(curves.ids)))


def _take(curves: Curves, chosen: Bools) -> Curves:
    rows, channels = np.flatnonzero(chosen), {}
    for name, channel in curves.channels.items():
        have, places = positions(channel.rows, rows)
        if len(have):
            channels[name] = Channel(have, channel.values[places])
    by_object: tuple[Array | None, ...] = (curves.areas, curves.names, curves.multipliers)
    extras = (None if values is None else values[rows] for values in by_object)
    return Curves(curves.level, curves.ids[rows], curves.clock, channels, *extras)


def find_areas(tables: Tables) -> Areas:
    electrical = {*voltages.INDICATORS, *loading.INDICATORS}
    metered = [curves for curves in transformer_curves(tables) if electrical & set(curves.channels)]
    named = {area for curves in metered for area in curves.ids}
    named.update(area for curves in customer_curves(tables) for area in areas_of_customers(tables, curves))
    on_file = set() if tables.ledger is None else set(tables.ledger[columns.AREA_ID])
    ids = np.array(sorted((named | on_file) - {""}), object)
    frames = [
        frame.drop_duplicates(columns.AREA_ID, keep="last").set_index(columns.AREA_ID).reindex(ids)
        for frame in (tables.ledger, tables.loss)
        if frame is not None and columns.AREA_ID in frame
    ]

    def texts(name: str, blank: str = "") -> Texts:
        found = np.full(len(ids), blank, object)
        for frame in reversed(frames):
            if name in frame:
                given = frame[name].fillna("").to_numpy(object)
                found = np.where(given == "", found, given)
        return found

    def numbers(name: str) -> Floats:
        found = np.full(len(ids), np.nan)
        for frame in reversed(frames):
            if name in frame:
                given = frame[name].to_numpy(float)
                # Ledgers write 0 for a size that nobody has entered.
                found = np.where(given >= 0 if name == columns.PV_CUSTOMERS else given > 0, given, found)
        return found

    names = texts(columns.AREA_NAME)
    for curves in metered:
        if curves.names is not None:
            rows = np.searchsorted(ids, curves.ids)
            names[rows] = np.where(names[rows] == "", curves.names, names[rows])
    return Areas(
        ids,
        names,
        texts(columns.STATION, UNASSIGNED),
        texts(columns.FEEDER, UNASSIGNED),
        texts(columns.MANAGER),
        np.array([area in on_file for area in ids], bool),
        {field: numbers(name) for field, name in _NAMEPLATE.items()},
    )
