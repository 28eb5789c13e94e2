import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook

from core.exporting.workbook import write_workbook
from core.importing.workspace import Workspace, add_paths, remove_source
from core.problems import InputError
from core.profile import Profile
from core.progress import Progress
from core.project.archive import load_project, save_project
from core.project.contents import Outcome, Project
from tests.contract.digest import digest
from tests.demo import DEMO, DemoParams

HERE = Path(__file__).parent
FILES = {
    "线损.csv": "台区编号,数据日期,供电量,售电量\n0012,2026-06-01,100,95\n0012,2026-06-02,110,\n",
    "曲线.csv": "台区编号,数据时间,A相电压\n"
    "0012,2026-06-01 01:00,220.5\n0012,2026-06-01 02:00,\n0012,2026-06-01 03:00,190\n",
}


def small_project(folder):
    folder.mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text, "utf-8")
    workspace = add_paths(Workspace(), [folder], Progress())
    shutil.rmtree(folder)
    outcome = Outcome(DEMO.execute(workspace.tables, DemoParams(), Progress()), workspace.tables)
    return Project(workspace, Profile({"loss": {"high_pct": "8"}}), {"demo": outcome})


@pytest.fixture
def project(tmp_path):
    return small_project(tmp_path / "data")


@pytest.fixture
def path(project, tmp_path):
    save_project(project, tmp_path / "六月.gsproj", Progress())
    return tmp_path / "六月.gsproj"


def cells(result, path):
    write_workbook(result, path, Progress())
    book = CalamineWorkbook.from_path(path)
    return {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names}


def test_a_reopened_project_is_the_same_and_exports_the_same(project, path, tmp_path):
    reopened = load_project(path, Progress())
    assert digest(reopened) == digest(project)
    assert reopened.outcomes["demo"].tables is reopened.workspace.tables
    before, after = (each.outcomes["demo"].result for each in (project, reopened))
    assert cells(after, tmp_path / "a.xlsx") == cells(before, tmp_path / "b.xlsx")


def test_format_1_still_opens_and_can_be_added_to_without_its_files(tmp_path):
    project = load_project(HERE / "format-1.gsproj", Progress())
    assert project.profile.analyses == {"loss": {"high_pct": "8"}}
    assert project.outcomes["demo"].result.table("清单")["台区编号"][0] == "0012345"
    (tmp_path / "续.csv").write_text("台区编号,数据时间,A相电压\n0012,2026-06-01 04:00,200\n", "utf-8")
    workspace = add_paths(project.workspace, [tmp_path / "续.csv"], Progress())
    (curves,) = workspace.tables.curves
    assert str(curves.one("0012")["A相电压(V)"].tolist()) == "[220.5, nan, 190.0, 200.0]"
    assert workspace.tables.loss["供电量(kWh)"].tolist() == [100, 110]
    loss = next(source for source in workspace.sources if source.path.name == "线损.csv")
    assert remove_source(workspace, loss, Progress()).tables.loss is None


def test_a_kill_mid_save_leaves_the_previous_file_whole(project, path):
    script = (
        "import os, sys; from pathlib import Path; from core.progress import Progress;"
        "from core.project.archive import load_project, save_project; path = Path(sys.argv[1]);"
        "save_project(load_project(path, Progress()), path, Progress(lambda done, _: done > 0.5 and os._exit(9)))"
    )
    before = path.read_bytes()
    assert subprocess.run([sys.executable, "-c", script, path], cwd=HERE.parents[1], check=False).returncode == 9
    assert path.read_bytes() == before


@pytest.mark.parametrize("share", [0, 0.02, 0.5, 0.99])
def test_a_cut_file_is_refused(path, share):
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(InputError, match="已损坏"):
        load_project(path, Progress())


@pytest.mark.parametrize(
    ("index", "cause"),
    [({"format": 2}, "更新版本"), ({"format": 1, "nodes": [], "root": {"record": "Popen", "fields": {}}}, "已损坏")],
)
def test_a_newer_or_foreign_file_is_refused(tmp_path, index, cause):
    with zipfile.ZipFile(tmp_path / "p.gsproj", "w") as archive:
        archive.writestr("project.json", json.dumps(index))
    with pytest.raises(InputError, match=cause):
        load_project(tmp_path / "p.gsproj", Progress())
