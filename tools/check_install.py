"""Install the project outside the checkout, from a wheel and from a git URL, and use it there.

python -m tools.check_install

Each new environment borrows this one's libraries, so that nothing large is installed twice. The git URL
installs the last commit, and the wheel the working tree.
"""

import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
ETTH1 = ROOT.parent / "shared/data/series/ETTh1.csv"
# Run by the new environment's Python: the installed window loads, runs, draws and exports.
THROUGH_THE_WINDOW = """
import sys, time
from pathlib import Path
import gridsight
home = Path(gridsight.__file__).parent
sys.path.insert(0, str(home))
from gui.app import application
from gui.window import MainWindow
import core
assert Path(core.__file__).is_relative_to(home), core.__file__
app, _ = application()
window = MainWindow()
window.show()
for step in (
    lambda: window.session.load([Path(sys.argv[1])]),
    lambda: window.run("trend"),
    lambda: [pill.click() or window.grab() for pill in window.analysis.view.pages.buttons.buttons()],
    lambda: window.session.export(window.session.outcomes["trend"].result, Path("window.xlsx")),
):
    step()
    while window.session.worker.busy:
        app.processEvents()
        time.sleep(0.01)
assert Path("window.xlsx").exists()
"""


def run(*command: str | Path, folder: Path) -> None:
    own = {"GRIDSIGHT_HOME": str(folder / "home"), "QT_QPA_PLATFORM": "offscreen", "PYTHONPATH": ""}
    subprocess.run(command, cwd=folder, env=os.environ | own, check=True)


def check(requirement: str, folder: Path) -> None:
    from python_calamine import CalamineWorkbook

    venv.create(folder / "env", symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", vars={"base": folder / "env", "platbase": folder / "env"})
    scripts, packages = Path(paths["scripts"]), Path(paths["purelib"])
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    install = ("install", "--quiet", "--no-deps", "--no-build-isolation", "--ignore-installed", requirement)
    run(scripts / "python", "-m", "pip", *install, folder=folder)
    assert not (packages / "core").exists() and not (packages / "gui").exists()
    data = ETTH1 if ETTH1.exists() else packages / "gridsight/resources/samples/trend"
    run(scripts / "gridsight", "trend", data, "--preset", "paper", "--out", "r.xlsx", folder=folder)
    with CalamineWorkbook.from_path(folder / "r.xlsx") as book:
        rules = len(book.get_sheet_by_name("关联规则", load_merged_cells=False).to_python()) - 1
    assert rules == 8 if data == ETTH1 else rules > 0, rules
    run(scripts / "python", "-c", THROUGH_THE_WINDOW, data, folder=folder)
    print(f"Installed from {requirement}: {rules} rules, and the window exports.")


def main() -> None:
    with TemporaryDirectory() as name:
        scratch = Path(name)
        subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", name], cwd=ROOT, check=True)
        (wheel,) = scratch.glob("*.whl")
        for label, requirement in (("wheel", str(wheel)), ("git", f"git+{ROOT.as_uri()}")):
            (scratch / label).mkdir()
            check(requirement, scratch / label)


if __name__ == "__main__":
    main()
