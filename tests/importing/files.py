"""Writes small exports, and reads them back."""

import io
from datetime import date, datetime, time

import pytest
import xlsxwriter

from core.importing.inspection import write_inspection
from core.importing.load import load_tables
from core.problems import InputError
from core.progress import Progress

HOURS = [f"{hour:02d}:00" for hour in range(1, 25)]
LOSS = (
    "台区编号,数据日期,供电量(kWh),售电量(kWh)\n001,2026-06-01,100,95\n001,2026-06-02,110,99.5\n002,2026-06-01,50,48\n"
)


def write_csv(folder, content, name="表.csv", encoding="utf_8"):
    text = content if isinstance(content, str) else "".join(",".join(map(str, row)) + "\n" for row in content)
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


def write_xlsx(folder, sheets, name="表.xlsx", merges=()):
    """A cell may be (value, number format). Merges are (top, left, bottom, right) on the first sheet."""
    usual = {datetime: "yyyy-mm-dd hh:mm", date: "yyyy-mm-dd", time: "hh:mm"}
    with xlsxwriter.Workbook(folder / name) as book:
        for title, rows in (sheets if isinstance(sheets, dict) else {"Sheet1": sheets}).items():
            sheet = book.add_worksheet(title)
            for merge in merges:
                sheet.merge_range(*merge, "")
            merges = ()
            for number, row in enumerate(rows):
                for column, cell in enumerate(row):
                    value, code = cell if isinstance(cell, tuple) else (cell, usual.get(type(cell)))
                    sheet.write(number, column, value, code and book.add_format({"num_format": code}))
    return folder / name


def load(*paths):
    return load_tables(paths, Progress())


def inspected(*paths):
    stream = io.StringIO()
    write_inspection(load(*paths), stream)
    return stream.getvalue()


def refused(*paths):
    with pytest.raises(InputError) as caught:
        load(*paths)
    return str(caught.value)


def problem(tables, words):
    """The one problem whose message has these words."""
    (found,) = [found for found in tables.problems if words in found.message]
    return found


def curve(tables, object_id, indicator):
    """One object's readings by time, as typed."""
    (curves,) = [curves for curves in tables.curves if indicator in curves.one(object_id)]
    pairs = zip(curves.clock.times, curves.one(object_id)[indicator], strict=True)
    return {str(moment)[:16]: float(str(value)) for moment, value in pairs if value == value}
