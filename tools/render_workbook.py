"""Render a workbook as it prints, with LibreOffice and pdftoppm: the first pages of each sheet as PNG files.

python -m tools.render_workbook X.xlsx FOLDER
"""

import argparse
import re
import subprocess
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory


def render(workbook: Path, folder: Path, pages_a_sheet: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        # A profile of its own lets several run at once.
        profile = f"-env:UserInstallation={Path(scratch, 'profile').as_uri()}"
        convert = ["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", scratch, str(workbook)]
        subprocess.run(convert, check=True, capture_output=True)
        pdf = str(Path(scratch, f"{workbook.stem}.pdf"))
        text = subprocess.run(["pdftotext", "-layout", pdf, "-"], check=True, capture_output=True, text=True).stdout
        seen: Counter[str] = Counter()
        for number, page in enumerate(text.split("\f")[:-1], 1):
            footer = re.search(r"^\s*(\S.*?)\s+第 ?\d+ ?页", page, re.MULTILINE)
            sheet = footer[1].replace(" ", "") if footer else "page"
            seen[sheet] += 1
            if seen[sheet] <= pages_a_sheet:
                stem = folder / f"{number:03d}-{sheet}"
                span = ["-f", str(number), "-l", str(number)]
                subprocess.run(["pdftoppm", "-png", "-r", "90", "-singlefile", *span, pdf, str(stem)], check=True)
                print(f"{stem}.png")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workbook", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pages", type=int, default=2, help="pages of each sheet")
    options = parser.parse_args()
    render(options.workbook, options.folder, options.pages)
