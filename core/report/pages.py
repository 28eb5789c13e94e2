"""What opens from the report: a 台区's page, a customer's, a 供电所's or a line's."""

import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np

from core import columns as c
from core import keys
from core.charts import Matrix, Network
from core.keys import Key
from core.params import to_text
from core.problems import InputError, refusal
from core.report import names as n
from core.report.members import MEMBERS
from core.report.suspects import suspect_page
from core.result import Result
from core.table import Table, columns_of
from core.tables import Tables

_GROUP_COLUMNS = {keys.STATION: c.STATION, keys.FEEDER: c.FEEDER}


def detail(tables: Tables, report: Result, key: Key) -> Result:
    if key.kind == keys.AREA:
        return _area_page(tables, report, key)
    if key.kind == keys.CUSTOMER:
        found = member_details(tables, report.inner, key, ("voltage", "customers")).values()
        return _together(f"用户 {key.parts[0]}", [*filter(None, [suspect_page(report, key.parts[0])]), *found])
    if key.kind in _GROUP_COLUMNS:
        own = Result("", tables=_rows_of(report, (n.WORK_LIST,), _GROUP_COLUMNS[key.kind], key.parts[0]))
        return _together(key.parts[0], [own, *member_details(tables, report.inner, key, ("loss", "voltage")).values()])
    owners = [name for name, result in report.inner.items() if key.kind in _key_kinds(result)]
    found = member_details(tables, report.inner, key, owners[:1]).values()
    return _together(next((each.title for each in found), "详情"), found)


def search(tables: Tables, report: Result, text: str) -> Result:
    """One match opens its page; several are listed."""
    areas, words = report.table(n.AREAS), _plain(text).split()
    if not words:
        raise refusal("还没有输入台区编号或名称")
    labels = [_plain(f"{area} {name}") for area, name in zip(areas[c.AREA_ID], areas[c.AREA_NAME], strict=True)]
    rows = [row for row, label in enumerate(labels) if all(word in label for word in words)]
    exact = [row for row in rows if words[0] == _plain(areas[c.AREA_ID][row]) or words == labels[row].split()[1:]]
    if not rows:
        raise refusal(f"没有找到编号或名称含“{text}”的台区", "请少输几个字再试")
    if len(exact or rows) == 1:
        page = _area_page(tables, report, Key(keys.AREA, (areas[c.AREA_ID][(exact or rows)[0]],)))
        return replace(page, summary=(f"{page.title}。", *page.summary))
    matches = replace(areas.take(np.array(rows)), name="找到的台区", shown=True, exported=True)
    return Result("台区查询", (f"找到 {len(rows):,} 个台区。",), tables=(matches,))


def member_details(tables: Tables, results: Mapping[str, Result], key: Key, wanted: Iterable[str]) -> dict[str, Result]:
    """From each of these analyses that ran and knows the key."""
    found = {}
    for member in MEMBERS:
        if member.key in wanted and member.key in results and member.detail:
            with suppress(InputError):
                found[member.key] = member.detail(tables, results[member.key], key)
    return found


def _area_page(tables: Tables, report: Result, key: Key) -> Result:
    (area,) = key.parts
    details = member_details(tables, report.inner, key, ("loss", "voltage", "trend"))
    if trend := details.get("trend"):
        # Its matrices and near misses are for the trend analysis's own pages.
        networks = tuple(chart for chart in trend.charts if isinstance(chart, Network) and chart.edges)
        details["trend"] = Result("", tables=trend.tables[:1], charts=networks[:1])
    listed = _rows_of(report, (n.WORK_LIST,), c.AREA_ID, area)
    opening = [f"问题：{table[n.PROBLEMS][0]}。".replace("\n", "、") for table in listed]
    own = Result("", tuple(opening), tables=(*_ledger(tables, area), *_rows_of(report, (n.SUSPECTS,), c.AREA_ID, area)))
    name = "".join(report.table(n.AREAS).where(c.AREA_ID, area)[c.AREA_NAME])
    return _together(f"{name} {area}".strip(), [own, *details.values()])


def _ledger(tables: Tables, area: str) -> list[Table]:
    if tables.ledger is None:
        return []
    rows = tables.ledger[tables.ledger[c.AREA_ID] == area].to_dict("records")
    given = [{str(name): [to_text(value)] for name, value in row.items() if value == value != ""} for row in rows]
    return [Table("台区档案", columns_of(row)) for row in given]


def _rows_of(report: Result, names: Iterable[str], column: str, value: str) -> tuple[Table, ...]:
    chosen = (table.where(column, value) for table in report.tables if table.name in names)
    return tuple(replace(table, note="") for table in chosen if len(table))


def _together(title: str, results: Iterable[Result]) -> Result:
    page = Result(title)
    for result in results:
        page = replace(page.joined(result), figures=page.figures + result.figures)
    if not (page.summary or page.tables or page.charts):
        raise refusal(f"本期结果中没有“{title}”的更多内容")
    return page


def _key_kinds(result: Result) -> set[str]:
    return {each.key_kind for each in (*result.tables, *result.charts) if isinstance(each, Table | Matrix)}


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
