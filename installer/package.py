"""Packs a folder into a setup file with NSIS."""

import os
from pathlib import Path, PureWindowsPath

from installer.host import HERE, ROOT, files_under, run
from installer.pictures import side_picture, windows_icon

# Everything but the uninstaller and a shortcut goes in here, so nothing collides with files in the chosen folder.
APP = "gridsight-app"
# Ignore other Pythons' settings, write nothing beside the sources, and use UTF-8 whatever the code page.
PYTHON_FLAGS = "-I -B -X utf8"
_MAX_PATH = 259


def removal_script(payload: Path) -> str:
    """Names each installed file. RMDir without /r leaves a folder that holds anything else."""

    def installed(path: Path) -> str:
        return "$INSTDIR\\" + str(PureWindowsPath(APP, path.relative_to(payload))).replace("$", "$$")

    deepest_first = sorted(payload.rglob("*"), reverse=True)
    lines = [f'{"RMDir" if path.is_dir() else "Delete"} "{installed(path)}"\n' for path in [*deepest_first, payload]]
    return "".join(lines)


def longest_folder(payload: Path) -> int:
    """How many characters the install folder may have before some file passes Windows' limit."""
    return _MAX_PATH - max(len(f"/{APP}/{path.relative_to(payload)}") for path in files_under(payload))


def make_setup(payload: Path, version: str, target: Path, compressor: str) -> None:
    svg = ROOT / "resources/icons/gridsight.svg"
    side, removal = payload.with_name("side.bmp"), payload.with_name("removal.nsh")
    (payload / "gridsight.ico").write_bytes(windows_icon(svg))
    side.write_bytes(side_picture(svg))
    removal.write_text(removal_script(payload), encoding="utf-8")
    draft = payload.with_name(target.name)
    defines = {
        "APP": APP,
        "COMPRESSOR": compressor,
        "LONGEST_FOLDER": longest_folder(payload),
        "OUTPUT": draft,
        "PAYLOAD": payload,
        "PYTHON_FLAGS": PYTHON_FLAGS,
        "REMOVAL": removal,
        "SIDE_PICTURE": side,
        "SIZE_KB": sum(path.stat().st_size for path in files_under(payload)) // 1024,
        "VERSION": version,
    }
    run(
        *("makensis", "-V2", "-WX", "-INPUTCHARSET", "UTF8"),
        *(f"-D{name}={value}" for name, value in defines.items()),
        HERE / "setup.nsi",
        env={**os.environ, "LC_ALL": "C.UTF-8"},
    )
    target.parent.mkdir(exist_ok=True)
    draft.replace(target)
