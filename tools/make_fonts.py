"""Cut the bundled fonts from Noto Sans CJK SC (Debian: fonts-noto-cjk). Needs `pip install fonttools`.

python -m tools.make_fonts /usr/share/fonts/opentype/noto
"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

from core.files import RESOURCES

FAMILY = "GridSight Sans"
SIMPLIFIED_CHINESE = 2  # its place in the collection
SYMBOLS = "²³µ·×−–—•…←→↑↓↔≈≤≥✓▲▼▶◀‹›"


def cut(source: Path, weight: str, encoding: str) -> None:
    font = TTFont(source / f"NotoSansCJK-{weight}.ttc", fontNumber=SIMPLIFIED_CHINESE)
    subsetter = subset.Subsetter(subset.Options(hinting=False, layout_features=["kern"], name_IDs=["*"]))
    characters = [code for code in range(0x20, 0xFFF0) if chr(code).encode(encoding, "ignore")]
    subsetter.populate(unicodes=[*characters, *range(0xA0, 0x100), *map(ord, SYMBOLS)])
    subsetter.subset(font)
    # A name of its own, so that an installed Noto is never mixed with this subset.
    for record in font["name"].names:
        if record.nameID in (1, 3, 4, 6, 16):
            text = record.toUnicode().replace("Noto Sans CJK SC", FAMILY)
            record.string = text.replace("NotoSansCJKsc", FAMILY.replace(" ", ""))
    font["CFF "].cff.fontNames = [f"{FAMILY.replace(' ', '')}-{weight}"]
    font.save(RESOURCES / "fonts" / f"GridSightSans-{weight}.otf")


if __name__ == "__main__":
    cut(Path(sys.argv[1]), "Regular", "gbk")
    cut(Path(sys.argv[1]), "Bold", "gb2312")
