"""A fresh Wine prefix that poses as a Chinese Windows 10, on its own virtual screen. None of this is shipped."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from installer.dlls import imports_of
from installer.host import WORK, emptied, run
from installer.lock import CONDA
from installer.runtime import PACKAGES, RUNTIME

BENCH = WORK / "bench"
_PATIENCE_S = 1800
_ICU = "78"
_SETTINGS = {
    # Under other locales the Chinese targets of shortcuts become question marks.
    "LC_ALL": "zh_CN.UTF-8",
    "LOCPATH": str(BENCH),
    "TZ": "Asia/Shanghai",
    "WINEDEBUG": "-all",
    "WINEPREFIX": str(BENCH / "prefix"),
    # No prompts for Mono and Gecko, no debugger to hang in, and no entries in this machine's own menus.
    "WINEDLLOVERRIDES": "mscoree,mshtml=;winedbg.exe,winemenubuilder.exe=d",
    # torch's OpenMP stops with error 179 on Wine's processor layout.
    "KMP_AFFINITY": "disabled",
}
_RANDOM = """
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return SystemFunction036(data, size); }
"""
_SCREENSHOT = """
import sys
from PySide6.QtGui import QGuiApplication
sys.exit(not QGuiApplication([]).primaryScreen().grabWindow(0).save(sys.argv[1]))
"""


@dataclass
class Wine:
    env: dict[str, str]

    def call(self, *command: str | Path) -> tuple[int, str]:
        """The exit code and the output. Python under Wine can write to a pipe, but not to a file."""
        done = subprocess.run(
            ["wine", *command],
            env=self.env,
            cwd=BENCH,
            input=b"",
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=_PATIENCE_S,
            check=False,
        )
        return done.returncode, done.stdout.decode(errors="replace")

    def must(self, *command: str | Path) -> str:
        code, output = self.call(*command)
        if code:
            sys.exit(f"wine {' '.join(map(str, command))}\nexited with {code}:\n{output}")
        return output

    def start(self, *command: str | Path) -> subprocess.Popen[bytes]:
        """With no standard streams, as from Explorer."""
        nowhere = subprocess.DEVNULL
        return subprocess.Popen(["wine", *command], env=self.env, stdin=nowhere, stdout=nowhere, stderr=nowhere)

    def registry(self, key: str, name: str) -> str | None:
        exported = BENCH / "exported.reg"
        if self.call("reg", "export", key, windows_path(exported), "/y")[0]:
            return None
        lines = exported.read_text(encoding="utf-16").splitlines()
        found = (line.partition("=")[2] for line in lines if line.startswith(f'"{name}"='))
        return next((value.strip('"').replace("\\\\", "\\") for value in found), None)

    def screenshot(self, target: Path) -> None:
        run(sys.executable, "-c", _SCREENSHOT, target, env={**self.env, "QT_QPA_PLATFORM": "xcb"})


def on_drive_c(windows: str) -> Path:
    return BENCH.joinpath("prefix/drive_c", *PureWindowsPath(windows).parts[1:])


def windows_path(path: Path) -> str:
    return f"Z:{PureWindowsPath(path.resolve())}"


@contextmanager
def bench() -> Iterator[Wine]:
    emptied(BENCH)
    run("localedef", "-i", "zh_CN", "-f", "UTF-8", BENCH / _SETTINGS["LC_ALL"])
    xvfb = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(xvfb, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as screen:
        assert screen.stdout
        own = {name: os.environ[name] for name in ("HOME", "PATH")}
        wine = Wine({**own, **_SETTINGS, "DISPLAY": f":{screen.stdout.readline().strip()}"})
        try:
            _set_up(wine)
            yield wine
        finally:
            subprocess.run(["wineserver", "--kill"], env=wine.env, check=False)
            screen.terminate()


def _set_up(wine: Wine) -> None:
    (BENCH / "prefix").mkdir()
    # Wine's services inherit the streams of whatever starts them, and would hold a pipe open.
    subprocess.run(["wineserver", "--persistent"], env=wine.env, check=True)
    wine.start("wineboot", "--init").wait()
    wine.must("winecfg", "-v", "win10")
    # Wine links these to this machine's own folders.
    for link in BENCH.glob("prefix/drive_c/users/*/*"):
        if link.is_symlink():
            link.unlink()
            link.mkdir()
    _add_stand_ins(on_drive_c(r"C:\windows\system32"))
    wine.env["WINEDLLOVERRIDES"] += ";mscms=n;ucrtbase=n,b"


def _add_stand_ins(system: Path) -> None:
    """Parts of Windows 10 that Wine 8 lacks or has only in part."""
    donor, qt = BENCH / "donor", RUNTIME / PACKAGES / "PySide6"
    run(*CONDA, "--prefix", donor, "--no-deps", f"icu={_ICU}", "ucrt")
    for path in (donor / "ucrtbase.dll", *donor.glob(f"Library/bin/icu[ud][ct]{_ICU}.dll")):
        shutil.copy(path, system)
    _compile(system / "bcryptprimitives.dll", _RANDOM)
    # Qt's call for the screen's colour profile aborts in Wine; this answers that there is none.
    colour = imports_of(qt / "plugins/platforms/qwindows.dll")["mscms.dll"]
    _compile(
        system / "mscms.dll", "".join(f"__declspec(dllexport) void* {name}(void) {{return 0;}}" for name in colour)
    )
    # Windows' ICU has plain names, where other builds append their version.
    forwards = BENCH / "icuuc.def"
    unicode = imports_of(qt / "Qt6Core.dll")["icuuc.dll"]
    forwards.write_text("\n".join(["EXPORTS", *(f"{name} = icuuc{_ICU}.{name}_{_ICU}" for name in unicode)]))
    _compile(system / "icuuc.dll", "int unused;", forwards)


def _compile(library: Path, code: str, *more: Path) -> None:
    source = BENCH / f"{library.stem}.c"
    source.write_text(code)
    library.unlink(missing_ok=True)
    run("x86_64-w64-mingw32-gcc", "-shared", "-o", library, source, *more, "-ladvapi32")
