import ctypes
import os
import sys
from types import SimpleNamespace

import pytest

from core import __version__, startup
from core.logs import log_path, start_logging


@pytest.fixture
def windows(monkeypatch, tmp_path):
    """Runs `prepare_windows` as pythonw would, and returns the libraries it loaded and the boxes it showed."""
    seen = SimpleNamespace(loaded=[], boxes=[])
    for name in startup.VC_RUNTIME:
        (tmp_path / name).touch()
    seen.sys = SimpleNamespace(platform="win32", stdout=None, stderr=None, base_prefix=tmp_path)
    user32 = SimpleNamespace(MessageBoxW=lambda _, text, *__: seen.boxes.append(text))
    monkeypatch.setattr(startup, "sys", seen.sys)
    monkeypatch.setattr(os, "environ", {"GRIDSIGHT_HOME": str(tmp_path)})
    monkeypatch.setattr(ctypes, "WinDLL", seen.loaded.append, raising=False)
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(user32=user32), raising=False)
    start_logging()
    startup.prepare_windows()
    return seen


def test_printing_without_a_console_goes_to_the_log(windows):
    print("没有控制台", file=windows.sys.stdout, flush=True)
    print("也不出错", file=windows.sys.stderr)
    assert [line.rpartition(": ")[2] for line in log_path().read_text("utf-8").splitlines()] == [
        "没有控制台",
        "也不出错",
    ]


def test_a_failure_before_the_window_is_shown_and_logged(windows):
    windows.sys.excepthook(ImportError, ImportError("DLL load failed"), None)
    assert str(log_path()) in windows.boxes[0]
    assert "DLL load failed" in log_path().read_text("utf-8")


def test_the_runtime_is_preloaded_and_the_cache_is_this_versions(windows, tmp_path):
    assert windows.loaded == [str(tmp_path / name) for name in startup.VC_RUNTIME]
    assert os.environ["NUMBA_CACHE_DIR"].endswith(__version__)


@pytest.mark.skipif(sys.platform == "win32", reason="about other systems")
def test_other_systems_are_left_alone():
    before = dict(os.environ), sys.stdout, sys.excepthook
    startup.prepare_windows()
    assert (dict(os.environ), sys.stdout, sys.excepthook) == before
