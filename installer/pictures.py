"""The Windows icon and the wizard's side picture, drawn from the program's own icon."""

import struct
from pathlib import Path

from PySide6.QtCore import QBuffer, QRectF
from PySide6.QtGui import QColor, QImage, QImageWriter, QPainter
from PySide6.QtSvg import QSvgRenderer

from core import palette

ICON_SIZES = (16, 20, 24, 32, 40, 48, 64, 256)


def windows_icon(svg: Path) -> bytes:
    """An .ico is a directory followed by a PNG of each size; Qt's own writer takes only one."""
    pictures = [_encoded(_drawn(svg, size, size, QRectF(0, 0, size, size)), b"png") for size in ICON_SIZES]
    directory, offset = struct.pack("<3H", 0, 1, len(pictures)), 6 + 16 * len(pictures)
    for size, picture in zip(ICON_SIZES, pictures, strict=True):
        directory += struct.pack("<4B2H2I", size % 256, size % 256, 0, 0, 1, 32, len(picture), offset)
        offset += len(picture)
    return directory + b"".join(pictures)


def side_picture(svg: Path) -> bytes:
    """Twice the wizard's 164 x 314, for scaled screens."""
    return _encoded(_drawn(svg, 328, 628, QRectF(64, 110, 200, 200), palette.ACCENT), b"bmp")


def _drawn(svg: Path, width: int, height: int, place: QRectF, ground: str = "transparent") -> QImage:
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(QColor(ground))
    with QPainter(image) as painter:
        QSvgRenderer(str(svg)).render(painter, place)
    return image


def _encoded(image: QImage, kind: bytes) -> bytes:
    buffer = QBuffer()
    QImageWriter(buffer, kind).write(image)
    return bytes(buffer.data().data())
