import pytest

from gui import stored
from tests.demo import DEMO


@pytest.fixture
def working(user, demo, tmp_path):
    (tmp_path / "线损.csv").write_text("台区编号,供电量,售电量\n0012,100,95\n", "utf-8")
    user.drop(tmp_path / "线损.csv")
    demo.session.set_values("demo", {"limit_pct": "8"})
    demo.run("demo")
    user.wait()
    return demo


def test_closing_asks_and_can_be_called_off(user, working):
    assert working.isWindowModified()
    working.close()
    user.wait()
    assert user.questions == ["保存项目"] and working.isVisible()


def test_saving_on_close_then_reopening_restores_everything(user, working, tmp_path):
    user.answer_with("保存项目")
    user.choose(tmp_path / "六月")
    working.close()
    user.wait()
    assert not working.isVisible()
    assert stored.recent() == [tmp_path / "六月.gsproj"]
    (tmp_path / "线损.csv").unlink()
    later = user.open([DEMO])
    later.session.set_values("demo", {})
    user.drop(tmp_path / "六月.gsproj")
    assert later.session.tables.loss["台区编号"].tolist() == ["0012"]
    assert later.session.profile.params(DEMO).limit_pct == 8
    assert later.analysis.view.isVisible() and not later.analysis.stale.isVisible()
    assert later.windowTitle().startswith("六月") and not later.isWindowModified()


def test_a_failed_save_keeps_the_window_open(user, working, tmp_path):
    user.answer_with("保存项目")
    user.choose(tmp_path / "没有这个文件夹" / "六月.gsproj")
    working.close()
    user.wait()
    assert "无法保存" in user.read_message()
    assert working.isVisible() and working.isWindowModified()


def test_a_damaged_project_leaves_the_work_in_place(user, working, tmp_path):
    (tmp_path / "坏.gsproj").write_bytes(b"PK")
    user.answer_with("不保存")
    user.drop(tmp_path / "坏.gsproj")
    assert "已损坏" in user.read_message()
    assert working.session.outcomes and working.session.sources
