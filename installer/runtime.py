"""Windows Python with the locked libraries: fetched, pruned, checked and compiled, and kept for later builds."""

import compileall
import hashlib
import json
import shutil
import sys
from pathlib import Path
from py_compile import PycInvalidationMode

from installer import licences
from installer.dlls import unresolved_imports
from installer.host import HERE, PIP, WORK, emptied, run
from installer.lock import CONDA, FOR_WINDOWS, WHEELS, Lock, conda_pin
from installer.prune import prune

RUNTIME = WORK / "runtime"
PACKAGES = "python/Lib/site-packages"
LAUNCHER_STUB = WORK / "launcher-stub.exe"
_MADE_FROM = ("lock.toml", "runtime.py", "prune.py", "dlls.py", "licences.py")


def stage_runtime(lock: Lock) -> None:
    stamp = WORK / "runtime.sha256"
    wanted = hashlib.sha256(b"".join((HERE / name).read_bytes() for name in _MADE_FROM)).hexdigest()
    if RUNTIME.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    stamp.unlink(missing_ok=True)
    python, packages = emptied(RUNTIME) / "python", RUNTIME / PACKAGES
    components = _unpack_python(lock, python)
    _unpack_wheels(lock, packages)
    shutil.copy(packages / "distlib/t64.exe", LAUNCHER_STUB)
    licences.write_licences([*components, *licences.of_wheels(packages)], RUNTIME / "licenses")
    prune(python)
    if unresolved := unresolved_imports(python):
        sys.exit("\n".join(["Neither shipped nor part of Windows 10:", *unresolved]))
    precompile(python / "Lib")
    stamp.write_text(wanted)


def precompile(folder: Path) -> None:
    """The installed program never writes beside its sources, and copying changes their times: skip that check."""
    mode = PycInvalidationMode.UNCHECKED_HASH
    if not compileall.compile_dir(folder, ddir=folder.name, quiet=1, workers=0, invalidation_mode=mode):
        sys.exit(f"Could not compile {folder}")


def _unpack_python(lock: Lock, python: Path) -> list[licences.Component]:
    prefix = WORK / "conda"
    shutil.rmtree(prefix, ignore_errors=True)
    run(*CONDA, "--prefix", prefix, "--no-deps", *lock.conda)
    records = [json.loads(path.read_text(encoding="utf-8")) for path in sorted(prefix.glob("conda-meta/*.json"))]
    # micromamba adds pip of its own accord. It has checked each download against the hash in its record.
    records = [record for record in records if conda_pin(record) in lock.conda]
    if {conda_pin(record): record["sha256"] for record in records} != lock.conda:
        sys.exit("The packages from conda-forge do not have the hashes in installer/lock.toml.")
    for name in ("DLLs", "Lib"):
        shutil.copytree(prefix / name, python / name, ignore=shutil.ignore_patterns("site-packages"))
    # Windows looks for libraries beside the program before anywhere else.
    for pattern in ("*.exe", "*.dll", "Library/bin/*.dll"):
        for path in prefix.glob(pattern):
            shutil.copy(path, python)
    return [licences.of_conda(record) for record in records]


def _unpack_wheels(lock: Lock, packages: Path) -> None:
    pins = WORK / "requirements.txt"
    pins.write_text("".join(f"{pin} --hash=sha256:{sha256}\n" for pin, sha256 in lock.wheels.items()))
    locked = (*FOR_WINDOWS, "--require-hashes", "--requirement", pins, "--find-links", WHEELS)
    run(*PIP, "download", *locked, "--dest", WHEELS)
    run(*PIP, "install", *locked, "--no-index", "--no-compile", "--target", packages)
