"""Pin and hash everything that the installer ships, at the newest versions that pyproject.toml allows.

python -m installer.lock
"""

import hashlib
import json
import sys
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from packaging.utils import parse_wheel_filename

from installer.host import HERE, PIP, ROOT, WORK, require, run

LOCK = HERE / "lock.toml"
PYTHON = "3.11"
WHEELS = WORK / "wheels"
FOR_WINDOWS = ("--no-deps", "--platform", "win_amd64", "--python-version", PYTHON, "--only-binary", ":all:")
CONDA = ("micromamba", "create", "--yes", "--platform", "win-64", "--override-channels", "--channel", "conda-forge")
# Windows 10 has its own C runtime and certificates, time zones come from a wheel, and the rest serve developers.
_UNUSED_CONDA = {"ca-certificates", "packaging", "pip", "setuptools", "tk", "tzdata", "ucrt", "vc", "wheel"}
# torch declares these for building extensions and for torch.compile.
_UNUSED_WHEELS = ("networkx", "setuptools")


@dataclass(frozen=True)
class Lock:
    requirements: list[str]  # pyproject.toml's, when the lock was made
    conda: dict[str, str]  # SHA-256 by name=version=build
    wheels: dict[str, str]  # SHA-256 by name==version


def read_lock() -> Lock:
    return Lock(**tomllib.loads(LOCK.read_text(encoding="utf-8")))


def requirements_of(project: Path) -> list[str]:
    return tomllib.loads((project / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]


def conda_pin(record: dict[str, str]) -> str:
    return f"{record['name']}={record['version']}={record['build']}"


def _solve_conda() -> dict[str, str]:
    """Python alone comes from conda-forge: its numpy would bring a second OpenMP runtime."""
    plan = json.loads(run(*CONDA, "--prefix", WORK / "unmade", "--dry-run", "--json", f"python={PYTHON}"))
    return {conda_pin(each): each["sha256"] for each in plan["actions"]["LINK"] if each["name"] not in _UNUSED_CONDA}


def _solve_wheels(requirements: Iterable[str]) -> dict[str, str]:
    """uv resolves, because pip would apply this machine's markers and ask for torch's Linux packages."""
    wanted = WORK / "requirements.in"
    # distlib supplies the stub of gridsight.exe.
    wanted.write_text("\n".join([*requirements, "distlib"]))
    pins = run(
        *(sys.executable, "-m", "uv", "pip", "compile", wanted, "--no-header", "--no-annotate"),
        *("--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON, "--only-binary", ":all:"),
    ).split()
    pins = [pin for pin in pins if pin.partition("==")[0] not in _UNUSED_WHEELS]
    run(*PIP, "download", *FOR_WINDOWS, "--dest", WHEELS, *pins)
    files = {"{}=={}".format(*parse_wheel_filename(path.name)[:2]): path for path in WHEELS.glob("*.whl")}
    return {pin: hashlib.sha256(files[pin].read_bytes()).hexdigest() for pin in pins}


def main() -> None:
    require("micromamba", "uv")
    WORK.mkdir(parents=True, exist_ok=True)
    requirements = requirements_of(ROOT)
    lines = ["# Written by `python -m installer.lock`.", f"requirements = {json.dumps(requirements, indent=4)}"]
    for table, hashes in (("conda", _solve_conda()), ("wheels", _solve_wheels(requirements))):
        lines += ["", f"[{table}]", *(f'"{pin}" = "{sha256}"' for pin, sha256 in sorted(hashes.items()))]
    LOCK.write_text("\n".join([*lines, ""]), encoding="utf-8")
    print(f"Wrote {LOCK.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
