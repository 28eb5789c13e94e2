"""Build the offline Windows installer from the last commit, into dist/.

python -m installer.build [--quick]
"""

import argparse
import hashlib
import io
import os
import runpy
import shutil
import sys
import zipfile
from pathlib import Path

from installer.host import DIST, HERE, WORK, emptied, require, run, step

SOURCE = WORK / "source"
LIMIT_MB = 300
_MAIN = "import sys\n\nfrom gridsight import main\n\nsys.exit(main())\n"


def source_version() -> str:
    return runpy.run_path(str(SOURCE / "core/__init__.py"))["__version__"]


def setup_path() -> Path:
    return DIST / f"GridSight-{source_version()}-setup.exe"


def command_file(stub: bytes, python_flags: str) -> bytes:
    """gridsight.exe as pip would make it, but finding Python relative to itself, wherever it is installed."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr(zipfile.ZipInfo("__main__.py"), _MAIN)
    return stub + f"#!<launcher_dir>\\..\\python\\python.exe {python_flags}\n".encode() + archive.getvalue()


def _export_source() -> None:
    run("git", "archive", "--output", WORK / "source.tar", "HEAD")
    shutil.unpack_archive(WORK / "source.tar", emptied(SOURCE), filter="data")


def _stage_program(payload: Path) -> None:
    from installer.package import PYTHON_FLAGS
    from installer.runtime import LAUNCHER_STUB, PACKAGES, RUNTIME, precompile

    shutil.copytree(RUNTIME, emptied(payload), copy_function=os.link, dirs_exist_ok=True)
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", emptied(WORK / "wheel"), cwd=SOURCE)
    (wheel,) = (WORK / "wheel").glob("*.whl")
    shutil.unpack_archive(wheel, payload / PACKAGES, "zip")
    (payload / PACKAGES / "gridsight/__main__.py").write_text(_MAIN)
    precompile(payload / PACKAGES / "gridsight")
    (emptied(payload / "bin") / "gridsight.exe").write_bytes(command_file(LAUNCHER_STUB.read_bytes(), PYTHON_FLAGS))
    shutil.copy(HERE / "user_path.py", payload)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="compress with zlib: sooner done, but larger")
    quick = parser.parse_args().quick
    require("git", "makensis", "micromamba", "hatchling", "pefile", "PySide6")
    # Imported only now, so that a missing library is named above.
    from installer.lock import PYTHON, read_lock, requirements_of
    from installer.package import make_setup
    from installer.runtime import stage_runtime

    if not sys.version.startswith(f"{PYTHON}."):
        sys.exit(f"Run this with Python {PYTHON}: it compiles the bytecode that is shipped.")
    WORK.mkdir(parents=True, exist_ok=True)
    lock, payload = read_lock(), WORK / "payload"
    with step(f"Exporting commit {run('git', 'rev-parse', '--short', 'HEAD').strip()}"):
        _export_source()
    if lock.requirements != requirements_of(SOURCE):
        sys.exit("installer/lock.toml is not for this commit's dependencies: run `python -m installer.lock`.")
    with step("Staging Python and the libraries"):
        stage_runtime(lock)
    with step("Staging the program"):
        _stage_program(payload)
    with step("Compressing"):
        make_setup(payload, source_version(), setup_path(), "zlib" if quick else "lzma")

    setup = setup_path()
    with setup.open("rb") as stream:
        digest = hashlib.file_digest(stream, "sha256").hexdigest()
    setup.with_suffix(".sha256").write_text(f"{digest}  {setup.name}\n")
    size_mb = setup.stat().st_size / 1e6
    print(f"{setup}: {size_mb:.0f} MB")
    if size_mb > LIMIT_MB:
        sys.exit(f"That is over the limit of {LIMIT_MB} MB.")


if __name__ == "__main__":
    main()
