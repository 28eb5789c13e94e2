"""Try the setup file that installer.build made, under Wine: install, use, upgrade and uninstall.

python -m installer.trial [FOLDER OF A COUNTY'S FILES]

It stops at the first thing that is wrong. Screenshots, reports and workbooks stay in build/windows/trial.
"""

import argparse
from pathlib import Path

from installer.build import SOURCE, setup_path
from installer.host import ROOT, require

_COUNTY = ROOT.parent / "shared/data/county"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    samples = SOURCE / "resources/samples/county"
    parser.add_argument("county", nargs="?", type=Path, default=_COUNTY if _COUNTY.is_dir() else samples)
    county = parser.parse_args().county.resolve()
    require("wine", "Xvfb", "xdotool", "localedef", "x86_64-w64-mingw32-gcc", "makensis", "micromamba", "pefile")
    if not SOURCE.is_dir() or not setup_path().exists():
        parser.error("run `python -m installer.build` first")
    # Imported only now, so that a missing library is named above.
    from installer.scenario import run_scenario
    from installer.wine import bench

    with bench() as wine:
        run_scenario(wine, setup_path(), county)
    print("The trial passed under Wine. That is no proof for real Windows.")


if __name__ == "__main__":
    main()
