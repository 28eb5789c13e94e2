import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import openpyxl
from PySide6.QtGui import QFontInfo, QRawFont

from core.logs import start_logging
from core.result import Result
from gui.theme import FONT_FAMILY
from gui.worker import Worker
from tests.demo import DEMO

ROOT = Path(__file__).parents[2]


def test_the_window_shows_before_the_heavy_libraries_load():
    script = (
        "import sys; from gui.app import application, MainWindow; app, _ = application(); window = MainWindow();"
        "window.show(); app.processEvents(); window.tabs.setCurrentIndex(1); window.close();"
        "print([name for name in ('pandas', 'sklearn', 'torch', 'numba', 'scipy') if name in sys.modules])"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "[]"


def test_a_new_project_lets_go_of_the_month_before():
    """In a new process, since the first import of torch is one of the things that could hold on to it."""
    script = """
import threading, weakref
from core.catalog import ANALYSES
from tools.benchmarks.window import Stopwatch, page_turns
from tools.screenshots import open_window
window, watch = open_window(), Stopwatch(verbose=False)
(report,) = (analysis for analysis in ANALYSES if analysis.key == "report")
watch.run(lambda: window.session.load_sample(report, lambda: window.run("report")))
for turn in page_turns(window.analysis.view):
    watch.run(turn)
curves = [weakref.ref(each) for each in window.session.tables.curves]
watch.run(window.projects.new)
for thread in threading.enumerate()[1:]:
    thread.join(0.5)
print(len(curves) > 0, any(each() for each in curves))
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[-1] == "True False"


def test_the_bundled_font_has_every_character_that_the_program_shows(demo):
    assert QFontInfo(demo.font()).family() == FONT_FAMILY
    files = [*ROOT.glob("core/**/*.py"), *ROOT.glob("gui/**/*.py"), *ROOT.glob("resources/manual/*.md")]
    used = {character for path in files for character in path.read_text("utf-8") if "\u4e00" <= character <= "\u9fa5"}
    font = QRawFont.fromFont(demo.font())
    assert not [character for character in [*used, *"²³℃±×→≥…“”，"] if not font.supportsCharacter(ord(character))]


def test_a_run_reports_progress_draws_live_and_cancels(user, demo):
    demo.session.set_values("demo", {"ending": "不停"})
    user.click(demo.analysis.run_button)
    user.qtbot.waitUntil(lambda: demo.status.bar.value() == 500 and demo.analysis.live.isVisible())
    assert demo.status.message.text() == "演示：反复计算"
    assert not demo.analysis.run_button.isEnabled()
    user.click(demo.status.cancel)
    assert demo.analysis.run_button.isEnabled()
    user.wait()
    assert not demo.session.outcomes
    assert demo.status.message.text() == "已取消演示。"


def test_a_cancelled_job_that_finishes_anyway_never_lands(user):
    started, release = threading.Event(), threading.Event()

    def deaf(*_):
        started.set()
        release.wait()
        return Result("过时")

    window = user.open([replace(DEMO, run=deaf)])
    window.run("demo")
    started.wait()
    user.click(window.status.cancel)
    release.set()
    user.wait()
    assert not window.session.outcomes


def test_closing_mid_run_stops_the_thread(user, demo):
    demo.session.set_values("demo", {"ending": "不停"})
    user.click(demo.analysis.run_button)
    assert Worker.any_running()
    assert demo.close()
    assert not Worker.any_running()


def test_failures_are_told_in_chinese_and_keep_the_last_result(user, finished, home):
    start_logging()
    for ending, told in (("拒绝", "样本不足。请补充数据。"), ("出错", "意外错误")):
        finished.session.set_values("demo", {"ending": ending})
        user.click(finished.analysis.run_button)
        user.wait()
        assert told in user.read_message()
        assert finished.analysis.view.isVisible()
    assert "ZeroDivisionError" in (home / "logs/gridsight.log").read_text("utf-8")


def test_a_result_says_when_its_parameters_have_changed(finished):
    banner = finished.analysis.stale
    assert not banner.isVisible()
    finished.session.set_values("demo", {"limit_pct": "11"})
    assert banner.isVisible() and "参数已修改" in banner.text()
    finished.session.set_values("demo", {"limit_pct": "10.0"})
    assert not banner.isVisible()


def test_export_adds_the_suffix_and_offers_the_file(user, finished, tmp_path):
    user.choose(tmp_path / "结果")
    user.click(finished.analysis.export_button)
    user.wait()
    assert "清单" in openpyxl.load_workbook(tmp_path / "结果.xlsx").sheetnames
    assert "结果.xlsx" in finished.status.message.text()


def test_a_look_up_answers_on_its_page(user, finished):
    page = user.turn_to("查询")
    page.form.editors["month"].setText("7")
    user.click(page.start)
    user.wait()
    assert page.answer.summary == ("7 月",)


def test_an_adopted_model_is_used_in_the_next_sitting_until_dropped(user, demo, home):
    demo.session.set_values("demo", {"adopt": "是"})
    user.click(demo.analysis.run_button)
    user.wait()
    assert not demo.analysis.stale.isVisible()
    later = user.open([DEMO])
    assert later.session.tables.models["demo"].arrays["weights"].tolist() == [0, 1, 2]
    later.session.use_model("demo", None)
    assert not user.open([DEMO]).session.tables.models
    assert len(list(home.glob("earlier/demo-*.gsmodel"))) == 1


def test_damaged_settings_are_set_aside_and_reported(user, home):
    (home / "settings.json").write_text("{")
    user.open([DEMO])
    user.wait()
    assert "已损坏" in user.read_message()
    assert [path.read_text() for path in home.glob("earlier/*")] == ["{"]
