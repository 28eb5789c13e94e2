"""What every analysis in the catalog promises."""

from datetime import datetime
from functools import cache
from unittest.mock import patch

import pytest
from python_calamine import CalamineWorkbook

from core.catalog import ANALYSES
from core.charts import first_keys
from core.exporting.workbook import write_workbook
from core.files import SAMPLES
from core.importing.load import load_tables
from core.problems import InputError
from core.progress import Cancelled, Progress
from core.tables import Tables
from tests.contract.digest import digest

# Fewer iterations, where the defaults would take the suite too long.
QUICK = {"voltage-train": {"epochs": 2}}
# Each analysis's tests share its one run, so they stay in one process.
EVERY = [pytest.param(each, id=each.key, marks=pytest.mark.xdist_group(each.key)) for each in ANALYSES]


def keys_in(result):
    for table in result.tables:
        yield from (table.key(row) for row in {0, len(table) - 1} if len(table))
    for chart in result.charts:
        yield from first_keys(chart)


@cache
def samples(names):
    return load_tables([SAMPLES / name for name in names], Progress())


class Run:
    def __init__(self, analysis):
        self.analysis, self.tables = analysis, samples(analysis.samples)
        self.params = analysis.params.checked(QUICK.get(analysis.key, {}))
        self.before, self.fractions = digest(self.tables), []
        self.result = self.again(Progress(lambda fraction, _: self.fractions.append(fraction)))

    def again(self, progress):
        with patch("core.analysis.datetime", now=lambda: datetime(2026, 7, 1)):
            return self.analysis.execute(self.tables, self.params, progress)


@pytest.fixture(scope="module", params=EVERY)
def run(request):
    return Run(request.param)


def test_the_sample_gives_a_result_and_is_left_unchanged(run):
    assert run.result.summary and any(len(table) for table in run.result.tables)
    assert digest(run.tables) == run.before
    assert run.fractions[-1] == 1 and len(set(run.fractions)) > 3
    assert run.result.params(run.analysis.params) == run.params


def test_a_seed_repeats(run):
    assert digest(run.again(Progress())) == digest(run.result)


def test_it_cancels_part_way(run):
    reached = []

    def stop_part_way(fraction, _):
        reached.append(fraction)
        if fraction > 0:
            progress.stop.set()

    progress = Progress(stop_part_way)
    with pytest.raises(Cancelled):
        run.again(progress)
    assert max(reached) < 1


def test_no_data_is_a_clear_problem(run):
    with pytest.raises(InputError, match="缺少"):
        run.analysis.execute(Tables(), run.params, Progress())


def test_every_kind_of_key_opens_a_detail(run):
    waiting, seen = [run.result], {}
    while waiting:
        for key in filter(None, keys_in(waiting.pop())):
            if key not in (opened := seen.setdefault(key.kind, [])) and len(opened) < 3:
                opened.append(key)
                waiting.append(detail := run.analysis.detail(run.tables, run.result, key))
                assert detail.title and (detail.summary or detail.charts or detail.tables)
    assert bool(seen) == (run.analysis.detail is not None)


def test_the_workbook_reopens_with_every_table(run, tmp_path):
    write_workbook(run.result, tmp_path / "r.xlsx", Progress())
    book = CalamineWorkbook.from_path(tmp_path / "r.xlsx")
    assert book.sheet_names[0] == "概要" and {"数据质量", "参数"} <= set(book.sheet_names)
    for table in (table for table in run.result.tables if table.exported):
        header, *rows = book.get_sheet_by_name(table.name, load_merged_cells=False).to_python()
        assert header == [column.name for column in table.visible]
        assert len(rows) == len(table)
