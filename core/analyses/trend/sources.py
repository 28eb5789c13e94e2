"""What the loaded tables offer to trend mining. The window asks this before any heavy library is loaded."""

from core import columns as c
from core.tables import Tables


def loss_indicators(tables: Tables) -> tuple[str, ...]:
    """The loss table's numeric columns, if it has a row per day or month."""
    loss = tables.loss
    if loss is None or not len(loss) or not (c.DATE in loss or c.MONTH in loss):
        return ()
    numeric = [str(name) for name, dtype in loss.dtypes.items() if dtype.kind == "f"]
    return tuple(dict.fromkeys([c.LOSS_PCT, *numeric]))


def indicator_names(tables: Tables) -> list[str]:
    return list(dict.fromkeys([*loss_indicators(tables), *(name for one in tables.curves for name in one.channels)]))


def has_series(tables: Tables) -> bool:
    return len(indicator_names(tables)) >= 2
