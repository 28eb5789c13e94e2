import io
import re
import shutil
import zipfile
from pathlib import Path

import pip
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from PySide6.QtCore import QBuffer, QByteArray
from PySide6.QtGui import QImageReader

from installer.build import command_file
from installer.dlls import unresolved_imports
from installer.host import ROOT, files_under, require
from installer.licences import INDEX, Component, is_gpl_only, write_licences
from installer.lock import LOCK, read_lock, requirements_of
from installer.package import APP, longest_folder, removal_script
from installer.pictures import ICON_SIZES, windows_icon
from installer.prune import QT_MODULES, prune
from installer.same_lists import compare_workbooks
from installer.user_path import edited


def make_files(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def test_the_lock_is_for_the_current_dependencies():
    lock = read_lock()
    assert lock.requirements == requirements_of(ROOT), "run `python -m installer.lock`"
    versions = dict(pin.split("==") for pin in lock.wheels)
    for wanted in map(Requirement, lock.requirements):
        assert versions[canonicalize_name(wanted.name)] in wanted.specifier


def test_the_lock_hashes_everything_and_names_no_host_or_path():
    lock = read_lock()
    assert all(re.fullmatch("[0-9a-f]{64}", digest) for digest in (*lock.conda.values(), *lock.wheels.values()))
    assert "/" not in LOCK.read_text()


def test_every_missing_tool_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SystemExit, match=r"^Missing makensis: apt-get install nsis\nMissing micromamba: [^\n]*$"):
        require("makensis", "pefile", "micromamba")


def test_the_window_imports_only_qt_modules_that_are_shipped():
    sources = "".join(path.read_text("utf-8") for path in (ROOT / "gui").rglob("*.py"))
    assert {"Core", "Widgets"} <= set(re.findall(r"PySide6\.Qt(\w+)", sources)) <= set(QT_MODULES)


def test_pruning_keeps_what_runs_and_drops_qts_gpl_parts(tmp_path):
    kept = ["PySide6/Qt6Core.dll", "PySide6/plugins/platforms/qwindows.dll", "torch/lib/c10.dll"]
    kept += ["torch/testing/__init__.py", "torch-2.dist-info/METADATA"]
    gone = ["PySide6/designer.exe", "PySide6/Qt6QuickTimeline.dll", "PySide6/msvcp140.dll", "torch/lib/c10.lib"]
    gone += ["numpy/linalg/tests/test_x.py", "torch-2.dist-info/licenses/LICENSE"]
    packages = tmp_path / "Lib/site-packages"
    make_files(packages, kept + gone)
    prune(tmp_path)
    assert files_under(tmp_path) == sorted(packages / name for name in kept)
    assert not (packages / "numpy").exists()


def test_a_library_that_is_neither_shipped_nor_windows_is_named(tmp_path):
    binary = Path(shutil.copy(Path(pip.__file__).parent / "_vendor/distlib/t64.exe", tmp_path))
    assert unresolved_imports(tmp_path) == []
    binary.write_bytes(binary.read_bytes().replace(b"SHLWAPI.dll", b"MISSING.dll"))
    assert unresolved_imports(tmp_path) == ["missing.dll, needed by t64.exe"]


@pytest.mark.parametrize("licence", ["GPL-3.0-only", "MIT AND AGPL-3.0", "GNU General Public License v2 (GPLv2)"])
def test_the_gpl_stops_the_build(licence, tmp_path):
    with pytest.raises(SystemExit, match="not to be shipped: library"):
        write_licences([Component("library", "1", licence, [])], tmp_path / "licenses")


@pytest.mark.parametrize("licence", ["LGPL-3.0-only", "MIT OR GPL-2.0", "GPL-3.0-or-later WITH GCC-exception-3.1"])
def test_licences_that_only_resemble_it_pass(licence):
    assert not is_gpl_only(licence)


def test_the_licences_include_the_fonts(tmp_path):
    write_licences([], tmp_path / "licenses")
    assert "OFL-1.1" in (tmp_path / "licenses" / INDEX).read_text("utf-8")
    assert "SIL OPEN FONT LICENSE" in (tmp_path / "licenses/GridSight-Sans-font.txt").read_text("utf-8")


def test_the_uninstaller_names_each_file_before_its_folder(tmp_path):
    make_files(tmp_path, ["甲/乙/$1.txt"])
    assert removal_script(tmp_path).splitlines() == [
        rf'Delete "$INSTDIR\{APP}\甲\乙\$$1.txt"',
        rf'RMDir "$INSTDIR\{APP}\甲\乙"',
        rf'RMDir "$INSTDIR\{APP}\甲"',
        rf'RMDir "$INSTDIR\{APP}"',
    ]
    assert len("C" * longest_folder(tmp_path) + rf"\{APP}\甲\乙\$1.txt") == 259


@given(st.text("a%;\\中 "))
def test_removing_the_path_entry_undoes_adding_it(path):
    added = edited(path, "add", r"C:\配网 智析\bin")
    assert added.split(";")[-1] == r"C:\配网 智析\bin"
    assert edited(added, "add", r"C:\配网 智析\bin") == added
    assert edited(added, "remove", r"c:\配网 智析\BIN") == path


def test_the_command_is_a_stub_a_relative_python_and_a_script():
    made = command_file(b"MZ", "-I")
    assert made.startswith(b"MZ#!<launcher_dir>\\..\\python\\python.exe -I\n")
    assert b"from gridsight import main" in zipfile.ZipFile(io.BytesIO(made)).read("__main__.py")


def test_qt_reads_every_size_of_the_icon(qapp):
    buffer = QBuffer()
    buffer.setData(QByteArray(windows_icon(ROOT / "resources/icons/gridsight.svg")))
    reader = QImageReader(buffer, b"ico")
    pictures = [reader.read() for index in range(reader.imageCount()) if reader.jumpToImage(index)]
    assert tuple(picture.width() for picture in pictures) == ICON_SIZES
    assert pictures[-1].pixelColor(128, 8).name() == "#0b6b75"


@pytest.mark.parametrize(
    ("rows", "same"),
    [([("001", 5.2000001)], True), ([("001", 5.3)], False), ([("002", 5.2)], False), ([("001", 5.2)] * 2, False)],
)
def test_lists_differ_by_more_than_rounding_or_not_at_all(tmp_path, rows, same):
    for name, body in (("a", [("001", 5.2)]), ("b", rows)):
        with xlsxwriter.Workbook(tmp_path / f"{name}.xlsx") as book:
            book.add_worksheet("参数").write(0, 0, name)
            sheet = book.add_worksheet("台区线损")
            for index, row in enumerate([("台区编号", "线损率(%)"), *body]):
                sheet.write_row(index, 0, row)
    assert (not compare_workbooks(tmp_path / "a.xlsx", tmp_path / "b.xlsx").differences) == same
