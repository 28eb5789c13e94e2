import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from core.importing import limits
from tests.importing.files import LOSS, write_csv

ROOT = Path(__file__).parents[2]
BOOK = ROOT / "tests/cases/loss_table/merged_ids.xlsx"
CAPPED = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
from core.importing.workspace import Workspace, add_paths
from core.progress import Progress
workspace, refusals = add_paths(Workspace(), sys.argv[1:2], Progress()), []
for path in sys.argv[2:]:
    workspace = add_paths(workspace, [path], Progress())
    refusals.append("".join(problem.message for problem in workspace.rejected))
print(json.dumps([refusals, workspace.tables.files, len(workspace.tables.loss)]))
"""


def with_rows(path, rows):
    with zipfile.ZipFile(BOOK) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</sheetData>", rows + b"</sheetData>"))
    return path


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces RLIMIT_AS")
def test_refusals_fit_in_2_gb_and_leave_what_was_loaded(tmp_path):
    (tmp_path / "cut.xlsx").write_bytes(BOOK.read_bytes()[:3000])
    with write_csv(tmp_path, LOSS, "huge.csv").open("ab") as sparse:
        sparse.truncate(limits.TEXT_BYTES + 1)
    centuries = [
        [area, f"{1950 + area % 200}-06-01 00:{minute}", 220] for area in range(900) for minute in (15, 30, 45)
    ]
    causes = {
        tmp_path / "cut.xlsx": "不完整",
        write_csv(tmp_path, LOSS[:-5], "cut.csv"): "中间断了",
        ROOT / "tests/cases/password.xlsx": "密码",
        tmp_path / "huge.csv": "上限",
        with_rows(tmp_path / "far.xlsx", b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'): "上限",
        with_rows(tmp_path / "packed.xlsx", b"<row><c><v>1</v></c></row>" * 3_000_000): "解压后",
        write_csv(tmp_path, "<table><tr><td colspan=99999999>a</table>", "span.xls"): "上限",
        write_csv(tmp_path, [["台区编号", "时间", "电压"], *centuries], "centuries.csv"): "上限",
    }
    command = [sys.executable, "-c", CAPPED, write_csv(tmp_path, LOSS), *causes]
    refusals, files, rows = json.loads(subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout)
    for message, words in zip(refusals, causes.values(), strict=True):
        assert words in message
    assert (files, rows) == (["表.csv"], 3)
