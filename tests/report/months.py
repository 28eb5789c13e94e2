"""A county of five 台区 whose months can be worked by hand."""

import openpyxl

from core.exporting.workbook import write_workbook
from core.importing.load import load_tables
from core.progress import Progress
from core.report.record import REPORT

STATIONS = {"001": "东所", "002": "东所", "003": "东所", "004": "西所", "005": "西所"}
# Each 台区's daily 售电量, of 100 kWh supplied.
MAY = {"001": 80, "002": 85, "003": 95, "004": 110, "005": 70}
JUNE = {"001": 82, "002": 96, "003": 75, "004": 95}


def write_month(folder, month, sales_kwh, days=(1, 2, 3)):
    folder.mkdir(exist_ok=True)
    rows = (
        f"{STATIONS[area]},{area},{area}号公变,2026-{month:02d}-{day:02d},100,{kwh}\n"
        for area, kwh in sales_kwh.items()
        for day in days
    )
    (folder / "线损.csv").write_text("供电所,台区编号,台区名称,数据日期,供电量,售电量\n" + "".join(rows), "utf-8")
    return folder


def write_voltages(folder, month, volts):
    """One day of steady readings: {(台区, customer or "" for the outlet): volts}."""
    folder.mkdir()
    for name, is_customer in (("配变", False), ("用户", True)):
        rows = (
            f"{area},{f'{customer},' * is_customer}2026-{month:02d}-01 {hour:02d}:00,{value}\n"
            for (area, customer), value in volts.items()
            if bool(customer) == is_customer
            for hour in range(24)
        )
        header = f"台区编号,{'用户编号,' * is_customer}数据时间,A相电压\n"
        (folder / f"{name}.csv").write_text(header + "".join(rows), "utf-8")
    return folder


def report_on(*paths, out=None, **values):
    result = REPORT.execute(load_tables(paths, Progress()), REPORT.params.checked(values), Progress())
    if out:
        write_workbook(result, out, Progress())
    return result


def type_into(path, cells):
    """As staff do in Excel: {(台区, column): value} on 问题台区."""
    book = openpyxl.load_workbook(path)
    sheet = book["问题台区"]
    headers = [cell.value for cell in sheet[1]]
    rows = {row[0].value: row for row in sheet.iter_rows(min_row=2)}
    for (area, column), value in cells.items():
        rows[area][headers.index(column)].value = value
    book.save(path)


def by_area(result, column, sheet="问题台区"):
    return dict(zip(result.table(sheet)["台区编号"], result.table(sheet)[column], strict=True))
