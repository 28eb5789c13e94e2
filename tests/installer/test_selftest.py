import threading
from dataclasses import replace

import pytest

from core import selftest
from core.catalog import ANALYSES
from core.progress import Cancelled, Progress
from core.result import Result
from core.selftest import SelfTest, usual_report
from gui import dialogs, theme
from gui.app import application
from gui.selftest import selftest_command, start_selftest
from gui.window import MainWindow

(TREND,) = (analysis for analysis in ANALYSES if analysis.key == "trend")


def broken(run):
    return replace(TREND, title="坏的分析", run=run)


def fail(*_):
    raise OSError("DLL 加载失败")


def read(path):
    return path.read_text(encoding="utf-8-sig")


@pytest.fixture
def catalog(monkeypatch):
    return lambda *analyses: monkeypatch.setattr(selftest, "ANALYSES", analyses)


def test_the_command_runs_exports_draws_and_reports(catalog, qapp, capsys):
    catalog(TREND)
    assert selftest_command() == 0
    report = read(usual_report())
    for name in ("窗口组件", "用户文件夹", TREND.title, "中文字体", "图标和图表"):
        assert f"[通过] {name}" in report
    assert "5 项全部通过" in report and "numpy" in report
    assert str(usual_report()) in capsys.readouterr().out


@pytest.mark.parametrize(
    ("run", "cause"), [(fail, "OSError: DLL 加载失败"), (lambda *_: Result("空"), "示例数据没有算出结果")]
)
def test_a_failure_is_reported_and_the_rest_still_run(catalog, qapp, tmp_path, run, cause):
    catalog(broken(run))
    assert selftest_command(tmp_path / "报告.txt") == 1
    report = read(tmp_path / "报告.txt")
    assert "1 项失败：坏的分析" in report and cause in report
    assert "[通过] 中文字体" in report


def test_a_font_that_did_not_load_fails(catalog, qapp, monkeypatch):
    catalog()
    monkeypatch.setattr(theme, "FONT_FAMILY", "No Such Font")
    assert selftest_command() == 1
    assert "[失败] 中文字体" in read(usual_report())


def test_after_a_crash_the_report_says_where(tmp_path):
    test = SelfTest(tmp_path / "报告.txt")
    test.check("第一项", lambda: "好")
    test.check("第二项", lambda: read(test.path))
    assert "停在“第二项”" in test.verdicts[1].remark and "[通过] 第一项" in test.verdicts[1].remark


def test_cancelling_is_no_failure(catalog, tmp_path):
    stop = threading.Event()
    catalog(broken(lambda _, __, progress: stop.set() or progress(0.5)))
    test = SelfTest(tmp_path / "报告.txt")
    with pytest.raises(Cancelled):
        test.check_core(Progress(stop=stop))
    assert "已取消" in read(test.path) and "[失败]" not in read(test.path)


def test_a_broken_user_folder_is_reported_elsewhere(catalog, qapp, tmp_path, monkeypatch):
    catalog()
    (tmp_path / "file").touch()
    monkeypatch.setenv("GRIDSIGHT_HOME", str(tmp_path / "file/home"))
    monkeypatch.setattr(selftest, "gettempdir", lambda: tmp_path)
    assert selftest_command() == 1
    assert "[失败] 用户文件夹" in read(tmp_path / "自检报告.txt")


def test_the_help_menu_runs_it_on_the_worker(catalog, qtbot, monkeypatch):
    threads, asked = [], []
    catalog(replace(TREND, run=lambda *given: threads.append(threading.current_thread()) or TREND.run(*given)))
    monkeypatch.setattr(dialogs, "ask", lambda _, __, text, *___: asked.append(text))
    application()
    window = MainWindow()
    qtbot.addWidget(window)
    tables = window.session.tables
    start_selftest(window)
    qtbot.waitUntil(lambda: bool(asked), timeout=120_000)
    assert "全部通过" in asked[0]
    assert threads != [threading.main_thread()]
    assert window.session.tables is tables and not window.session.outcomes
