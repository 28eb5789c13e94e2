import openpyxl
import pytest
from PySide6.QtWidgets import QPushButton

from core.tables import Kind
from gui.projects import MERGE
from gui.tables.view import TableView
from gui.tabs.mapping import IGNORED_TABLE

LOSS = "台区编号,数据日期,进线,售电量(kWh),供电量(kWh)\n0012,2026-06-01,0.2,95,100\n0012,2026-06-02,0.3,99,110\n"


@pytest.fixture
def file(tmp_path):
    (tmp_path / "线损.csv").write_text(LOSS, "gbk")
    return tmp_path / "线损.csv"


@pytest.fixture
def window(user, file):
    window = user.open()
    user.drop(file)
    return window


def editor_of(user, window):
    window.data.sidebar.setCurrentRow(1)
    user.wait()
    return user.turn_to("更正识别", window.data.shown.content.pages)


def test_a_dropped_file_is_described_and_its_coverage_counted(user, window):
    pages = window.data.shown.content.pages
    assert pages.current.table["识别为"].tolist() == ["台区线损"]
    assert user.turn_to("数据覆盖", pages).findChild(TableView).table["编号"].tolist() == ["0012"]


def test_a_bad_file_is_named_and_the_rest_stays_loaded(user, window, tmp_path):
    (tmp_path / "照片.xlsx").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(64))
    user.drop(tmp_path / "照片.xlsx")
    assert "照片.xlsx" in window.data.rejected.text()
    assert len(window.session.tables.loss) == 2


def test_a_correction_applies_is_remembered_and_can_be_forgotten(user, window, file):
    editor = editor_of(user, window)
    editor.lists["供电量(kWh)"][0].setCurrentIndex(0)
    name, unit = editor.lists["进线"]
    name.setCurrentText("供电量(kWh)")
    unit.setCurrentText("万kWh")
    user.click(editor.apply)
    user.wait()
    assert window.session.tables.loss["供电量(kWh)"].tolist() == [2000, 3000]
    later = user.open()
    user.drop(file)
    assert later.session.tables.loss["供电量(kWh)"].tolist() == [2000, 3000]
    user.click(editor_of(user, later).forget)
    user.wait()
    assert later.session.tables.loss["供电量(kWh)"].tolist() == [100, 110]


def test_a_table_can_be_left_out(user, window):
    editor = editor_of(user, window)
    editor.kind.setCurrentText(IGNORED_TABLE)
    user.click(editor.apply)
    user.wait()
    assert window.session.tables.loss is None


def test_ids_that_lost_their_zeros_are_offered_a_join(user, window, tmp_path):
    (tmp_path / "档案.csv").write_text("台区编号,供电所,额定容量(kVA)\n12,城关,200\n", "utf-8")
    user.drop(tmp_path / "档案.csv")
    assert window.session.tables.ledger["台区编号"].tolist() == ["12"]
    user.click(window.data.offers.content.findChild(QPushButton))
    user.wait()
    assert window.session.tables.ledger["台区编号"].tolist() == ["0012"]


def test_samples_and_own_data_never_mix(user, window, file):
    window.data.sample_wanted.emit("reservoir")
    user.wait()
    assert user.questions == ["保存项目"] and not window.session.tables.reservoir
    user.answer_with("不保存")
    window.data.sample_wanted.emit("reservoir")
    user.wait()
    assert window.session.tables.reservoir and window.session.tables.loss is None
    user.drop(file)
    assert [source.path for source in window.session.sources] == [file]


def test_more_data_makes_a_result_out_of_date(user, window, tmp_path):
    window.run("loss")
    user.wait()
    assert not window.analysis.stale.isVisible()
    (tmp_path / "续.csv").write_text(LOSS.replace("06-0", "07-0"), "utf-8")
    user.answer_with(MERGE)
    user.drop(tmp_path / "续.csv")
    assert "数据已变化" in window.analysis.stale.text()


def test_a_blank_template_is_saved(user, window, tmp_path):
    user.choose(tmp_path / "模板.xlsx")
    window.data.save_template(Kind.LEDGER)
    user.wait()
    assert "台区编号" in next(openpyxl.load_workbook(tmp_path / "模板.xlsx").active.values)
