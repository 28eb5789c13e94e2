"""The life of an installation, step by step, each step checked from outside."""

import getpass
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from core import PRODUCT
from installer.build import SOURCE, source_version
from installer.host import WORK, emptied, files_under, run, step
from installer.package import APP, make_setup
from installer.same_lists import compare_workbooks
from installer.wine import BENCH, Wine, on_drive_c, windows_path

RESULTS = WORK / "trial"
FOLDER = r"C:\供电局 软件\配网智析"
_DATA = r"C:\供电局 数据\本月"
_COMMAND = rf"{FOLDER}\{APP}\bin\gridsight.exe"
_UNINSTALLER = rf"{FOLDER}\卸载{PRODUCT}.exe"
_PROFILE = rf"C:\users\{getpass.getuser()}"
_USER_FOLDER = on_drive_c(rf"{_PROFILE}\AppData\Local\GridSight")
_SHORTCUTS = (
    rf"{_PROFILE}\Desktop\{PRODUCT}.lnk",
    rf"{_PROFILE}\AppData\Roaming\Microsoft\Windows\Start Menu\Programs\{PRODUCT}.lnk",
)
_KEY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\GridSight"
_ENVIRONMENT = r"HKCU\Environment"
# Longer than NSIS's strings.
_OWN_PATH = ";".join(rf"C:\其他软件\{number:040}" for number in range(30))
_OWN_FILES = ("六月台账.xlsx", "bin/其他程序.exe", f"{APP}/python/备忘.txt")
_OLD_WINDOWS, _BAD_FOLDER, _IN_USE = 10, 11, 12  # as in setup.nsi
_WAIT_S = 300


def run_scenario(wine: Wine, setup: Path, county: Path) -> None:
    emptied(RESULTS)
    trial = Trial(wine, setup, county)
    for title, action in (
        ("Refusals: old Windows, and folders that cannot work", trial.refusals),
        ("An earlier version, in a folder that holds the user's files", trial.install_earlier),
        ("Silent install over it, with its self-test", trial.install),
        ("gridsight selftest, found through PATH", trial.selftest),
        (f"The report for {county}, under Wine and here", trial.report),
        ("The window, from the desktop shortcut", trial.window),
        ("Upgrade", trial.upgrade),
        ("Uninstall", trial.uninstall),
    ):
        with step(title):
            action()


def expect(holds: object, what: str) -> None:
    if not holds:
        sys.exit(f"Failed: {what}")


def wait_for(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + _WAIT_S
    while not condition():
        expect(time.monotonic() < deadline, what)
        time.sleep(0.5)


def _contents(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in files_under(folder)}


@dataclass
class Trial:
    wine: Wine
    setup: Path
    county: Path

    def refusals(self) -> None:
        for version in ("win7", "win81"):
            self.wine.must("winecfg", "-v", version)
            expect(self._run_setup(self.setup, FOLDER) == _OLD_WINDOWS, f"{version} is refused")
        self.wine.must("winecfg", "-v", "win10")
        for folder in (FOLDER + "长" * 200, f"{FOLDER};2", rf"C:\windows\win.ini\{PRODUCT}"):
            expect(self._run_setup(self.setup, folder) == _BAD_FOLDER, f"{folder} is refused")
        expect(not on_drive_c(FOLDER).parent.exists(), "a refusal writes nothing")

    def install_earlier(self) -> None:
        """A stand-in for an earlier version: the same script, and one file that this version does not have."""
        for name in _OWN_FILES:
            (on_drive_c(FOLDER) / name).parent.mkdir(parents=True, exist_ok=True)
            (on_drive_c(FOLDER) / name).write_text(name)
        self.wine.must("reg", "add", _ENVIRONMENT, "/v", "Path", "/d", _OWN_PATH, "/f")
        payload, earlier = emptied(BENCH / "earlier/payload"), BENCH / "earlier-version.exe"
        (payload / "obsolete.py").touch()
        make_setup(payload, "0.0.1", earlier, "zlib")
        expect(self._run_setup(earlier, FOLDER, "/NOSELFTEST") == 0, "the earlier version installs")
        expect((on_drive_c(FOLDER) / APP / "obsolete.py").exists(), "its file is there")

    def install(self) -> None:
        code = self._run_setup(self.setup, FOLDER)
        for path in _USER_FOLDER.glob("logs/*"):
            shutil.copy(path, RESULTS / f"install-{path.name}")
        expect(code == 0, f"the install succeeds, but it exited with {code}; see {RESULTS}")
        expect(any(_USER_FOLDER.glob("Cache/**/*.nbc")), "numba's cache is warm, in the user's folder")
        self._check_installed()

    def selftest(self) -> None:
        # Wine reads only the first 1,024 characters of a PATH in the registry.
        wine = Wine({**self.wine.env, "WINEPATH": self.wine.registry(_ENVIRONMENT, "Path") or ""})
        print(wine.must("cmd", "/c", "gridsight", "selftest"), end="")

    def report(self) -> None:
        shutil.copytree(self.county, on_drive_c(_DATA), copy_function=shutil.copyfile).chmod(0o755)
        under_wine, here = RESULTS / "报告 wine.xlsx", RESULTS / "报告 linux.xlsx"
        self.wine.must(_COMMAND, "report", _DATA, "--out", windows_path(under_wine))
        own = {"GRIDSIGHT_HOME": str(BENCH / "home"), "NUMBA_CACHE_DIR": str(BENCH / "cache")}
        run(sys.executable, "main.py", "report", self.county, "--out", here, cwd=SOURCE, env=os.environ | own)
        found = compare_workbooks(under_wine, here)
        expect(found.rows and not found.differences, "\n".join(["the lists are the same", *found.differences]))
        print(f"  {found.rows:,} rows in {found.sheets} sheets are the same")
        expect(not any(BENCH.glob("prefix/drive_c/users/**/gridsight-*")), "no temporary files are left")

    def window(self) -> None:
        shortcut = self.wine.start("start", "/wait", _SHORTCUTS[0])
        wait_for(self._windows, "the window opens")
        expect(self._run_setup(self.setup) == _IN_USE, "no upgrade while the program runs")
        self.wine.screenshot(RESULTS / "window.png")
        window = self._windows()[0]
        run("xdotool", "windowfocus", "--sync", window, "key", "alt+F4", env=self.wine.env)
        wait_for(lambda: shortcut.poll() is not None and not self._windows(), "the window closes")
        log = (_USER_FOLDER / "logs/gridsight.log").read_text(encoding="utf-8")
        expect(" ERROR " not in log, f"the log has no error:\n{log}")
        self._check_installed()

    def upgrade(self) -> None:
        (model,) = SOURCE.glob("resources/models/*")
        shutil.copy(model, emptied(_USER_FOLDER / "models"))
        (_USER_FOLDER / "settings.json").write_text("{}")
        before = self._kept()
        expect(self._run_setup(self.setup, "", "/NOSELFTEST") == 0, "the upgrade succeeds, finding its own folder")
        expect(self._kept() == before, "settings and models are kept")
        expect(not (_USER_FOLDER / "Cache").exists(), "the earlier version's kernels are gone")
        expect(source_version() in self.wine.must(_COMMAND, "--version"), "the program starts")
        self._check_installed()

    def uninstall(self) -> None:
        before = self._kept()
        self.wine.must(_UNINSTALLER, "/S")
        # It goes on from a copy of itself, and removes its entry last.
        wait_for(lambda: self.wine.registry(_KEY, "DisplayName") is None, "the entry in Apps is removed")
        left = _contents(on_drive_c(FOLDER))
        expect(left == set(_OWN_FILES), f"only the user's files are left: {sorted(left)[:20]}")
        expect(not any(on_drive_c(path).exists() for path in _SHORTCUTS), "the shortcuts are removed")
        expect(self.wine.registry(_ENVIRONMENT, "Path") == _OWN_PATH, "PATH is as it was")
        expect(self._kept() == before, "settings and models are kept")

    def _run_setup(self, setup: Path, folder: str = "", *options: str) -> int:
        """Through a batch file, since NSIS wants /D= unquoted and Wine quotes any argument with a space."""
        line = " ".join([f'"{windows_path(setup)}"', "/S", *options, "/D=%TARGET%" * bool(folder)])
        (BENCH / "setup.bat").write_text(f"@{line}\r\n@exit %ERRORLEVEL%\r\n")
        return Wine({**self.wine.env, "TARGET": folder}).call("cmd", "/c", "setup.bat")[0]

    def _check_installed(self) -> None:
        shipped = {f"{APP}/{name}" for name in _contents(WORK / "payload")}
        odd = _contents(on_drive_c(FOLDER)) ^ {*shipped, *_OWN_FILES, f"卸载{PRODUCT}.exe", f"{PRODUCT}.lnk"}
        expect(not odd, f"the folder holds this version and the user's files, and no more: {sorted(odd)[:20]}")
        expect(all(on_drive_c(path).exists() for path in _SHORTCUTS), "the shortcuts exist")
        expect(self.wine.registry(_KEY, "DisplayVersion") == source_version(), "Apps lists this version")
        expect(self.wine.registry(_ENVIRONMENT, "Path") == rf"{_OWN_PATH};{FOLDER}\{APP}\bin", "PATH gains one entry")

    def _kept(self) -> dict[Path, bytes]:
        return {path: path.read_bytes() for path in (_USER_FOLDER / "settings.json", *_USER_FOLDER.glob("models/*"))}

    def _windows(self) -> list[str]:
        search = ["xdotool", "search", "--onlyvisible", "--class", "pythonw"]
        return subprocess.run(search, env=self.wine.env, capture_output=True, text=True, check=False).stdout.split()
