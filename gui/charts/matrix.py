"""A heat map. Columns always fit the width; rows scroll once they would be too thin to label."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QImage,
    QLinearGradient,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QScrollBar

from core import palette
from core.arrays import Floats
from core.charts import Matrix, Scale
from core.keys import Key
from gui.charts.canvas import Canvas, readable
from gui.theme import font

_THINNEST_ROW, _THICKEST_ROW, _WIDEST_COLUMN = 17, 52, 120
_LONGEST_LABEL = 210
_SLANT = 40
_FOOT = 30
_BLANK = (0xE9, 0xED, 0xF0)
_CENTRE = Qt.AlignmentFlag.AlignCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class _Frame:
    """Where the cells on screen are."""

    left: float
    top: float
    cell_width: float
    cell_height: float
    rows: int
    slanted: bool


class HeatMap(Canvas):
    def __init__(self, matrix: Matrix) -> None:
        super().__init__(min(len(matrix.rows) * 22, 270) + 90)
        self._matrix = matrix
        self._span = palette.span_of(matrix)
        self._metrics = QFontMetrics(font(12))
        self._row_room = self._room((*matrix.rows, matrix.corner))
        self._column_room = self._room(matrix.columns)
        self._scroll = QScrollBar(Qt.Orientation.Vertical, self)
        self._scroll.valueChanged.connect(self.update)

    def cell_centre(self, row: int, column: int) -> QPointF:
        frame = self._frame()
        down = (row - self._scroll.value() + 0.5) * frame.cell_height
        return QPointF(frame.left + (column + 0.5) * frame.cell_width, frame.top + down)

    def at(self, point: QPointF) -> tuple[str, Key | None]:
        matrix, frame = self._matrix, self._frame()
        row = math.floor((point.y() - frame.top) / frame.cell_height)
        column = math.floor((point.x() - frame.left) / frame.cell_width)
        if not (0 <= row < frame.rows and 0 <= column < len(matrix.columns)):
            return "", None
        row += self._scroll.value()
        value = matrix.values[row, column]
        parts = (
            (matrix.row_label, matrix.rows[row]),
            (matrix.column_label, matrix.columns[column]),
            (matrix.value_label, f"{value:z.{matrix.decimals}f}" if np.isfinite(value) else "无"),
        )
        key = matrix.key(row, column) if np.isfinite(value) else None
        return "\n".join(f"{name}：{text}" if name else text for name, text in parts), key

    def resizeEvent(self, event: QResizeEvent) -> None:
        frame = self._frame()
        self._scroll.setGeometry(self.width() - 11, int(frame.top), 11, int(frame.rows * frame.cell_height))
        self._scroll.setRange(0, len(self._matrix.rows) - frame.rows)
        self._scroll.setPageStep(frame.rows)
        self._scroll.setVisible(self._scroll.maximum() > 0)

    def wheelEvent(self, event: QWheelEvent) -> None:
        before = self._scroll.value()
        self._scroll.setValue(before - event.angleDelta().y() // 40)
        event.setAccepted(self._scroll.value() != before)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._matrix.values.size:
            return
        frame, first = self._frame(), self._scroll.value()
        values = self._matrix.values[first : first + frame.rows]
        area = QRectF(frame.left, frame.top, frame.cell_width * values.shape[1], frame.cell_height * len(values))
        with QPainter(self) as painter:
            painter.setFont(font(12))
            painter.drawImage(area, self._image(values, math.ceil(1 / frame.cell_width)))
            if frame.cell_width >= 12:
                self._paint_cells(painter, frame, area, values)
            self._paint_labels(painter, frame, first)
            self._paint_scale(painter, area)

    def _room(self, labels: tuple[str, ...]) -> int:
        longest = sorted(labels, key=len)[-20:]
        return min(max(map(self._metrics.horizontalAdvance, longest), default=0) + 2, _LONGEST_LABEL)

    def _frame(self) -> _Frame:
        rows, columns = max(len(self._matrix.rows), 1), max(len(self._matrix.columns), 1)
        left = self._row_room + 10
        room = max(self.width() - left - 14, 20)
        slanted = self._column_room + 4 > min(room / columns, _WIDEST_COLUMN) >= 14
        overhang = max(self._column_room * math.cos(math.radians(_SLANT)) - room / columns / 2 - 8, 0) * slanted
        cell_width = min(max(room - overhang, 20) / columns, _WIDEST_COLUMN)
        top = 22 + self._column_room * math.sin(math.radians(_SLANT)) * slanted
        height = max(self.height() - top - _FOOT, _THINNEST_ROW)
        shown = min(rows, int(height // _THINNEST_ROW))
        cell_height = min(height / shown, _THICKEST_ROW)
        spare = max(room - overhang - cell_width * columns, 0)
        return _Frame(left + spare / 2, top, cell_width, cell_height, shown, slanted)

    def _image(self, values: Floats, merged: int) -> QImage:
        """Where columns are thinner than a pixel, the gravest of them shows."""
        gravest = np.fmin if self._matrix.scale is Scale.LOW else np.fmax
        values = gravest.reduceat(np.asarray(values, float), np.arange(0, values.shape[1], merged), axis=1)
        stops = np.array([QColor(name).getRgb() for name in palette.SCALES[self._matrix.scale]])
        places = np.linspace(*self._span, len(stops))
        planes = [np.where(np.isnan(values), _BLANK[i], np.interp(values, places, stops[:, i])) for i in range(3)]
        pixels = np.dstack(planes).astype(np.uint8).tobytes()
        return QImage(pixels, values.shape[1], len(values), 3 * values.shape[1], QImage.Format.Format_RGB888).copy()

    def _paint_cells(self, painter: QPainter, frame: _Frame, area: QRectF, values: Floats) -> None:
        painter.setPen(QColor("white"))
        for y in np.linspace(area.top(), area.bottom(), len(values) + 1):
            painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y))
        for x in np.linspace(area.left(), area.right(), values.shape[1] + 1):
            painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()))
        texts = {
            place: f"{value:z.{self._matrix.decimals}f}" for place, value in np.ndenumerate(values) if value == value
        }
        if self._metrics.horizontalAdvance(max(texts.values(), key=len, default="")) + 3 > frame.cell_width:
            return
        painter.setPen(QColor(palette.INK))
        for (row, column), text in texts.items():
            x, y = frame.left + column * frame.cell_width, frame.top + row * frame.cell_height
            painter.drawText(QRectF(x, y, frame.cell_width, frame.cell_height), _CENTRE, text)

    def _paint_labels(self, painter: QPainter, frame: _Frame, first: int) -> None:
        painter.setPen(QColor(palette.FAINT_INK))
        painter.drawText(QRectF(0, frame.top - 22, frame.left - 8, 20), _RIGHT, self._short(self._matrix.corner))
        painter.setPen(QColor(palette.INK))
        for row, name in enumerate(self._matrix.rows[first : first + frame.rows]):
            place = QRectF(0, frame.top + row * frame.cell_height, frame.left - 8, frame.cell_height)
            painter.drawText(place, _RIGHT, self._short(name))
        stride = 1 if frame.slanted else _round_stride((self._column_room + 4) / frame.cell_width)
        for column in range(0, len(self._matrix.columns), stride):
            name, x = self._short(self._matrix.columns[column]), frame.left + column * frame.cell_width
            if frame.slanted:
                painter.save()
                painter.translate(x + frame.cell_width / 2, frame.top - 5)
                painter.rotate(-_SLANT)
                painter.drawText(QPointF(0, 0), name)
                painter.restore()
            elif stride == 1:
                painter.drawText(QRectF(x, frame.top - 22, frame.cell_width, 20), _CENTRE, name)
            elif x + self._column_room < self.width():
                painter.drawLine(QPointF(x, frame.top - 4), QPointF(x, frame.top))
                painter.drawText(QPointF(x, frame.top - 7), name)

    def _paint_scale(self, painter: QPainter, area: QRectF) -> None:
        low, high = (readable(round(end, self._matrix.decimals)) for end in self._span)
        bar = QRectF(area.right() - 130 - self._metrics.horizontalAdvance(high), area.bottom() + 13, 124, 9)
        gradient = QLinearGradient(bar.topLeft(), bar.topRight())
        for place, name in zip((0.0, 0.5, 1.0), palette.SCALES[self._matrix.scale], strict=True):
            gradient.setColorAt(place, QColor(name))
        painter.fillRect(bar, gradient)
        painter.setPen(QColor(palette.FAINT_INK))
        line = QRectF(0, bar.top() - 6, area.right(), 20)
        painter.drawText(line, _RIGHT, high)
        line.setRight(bar.left() - 6)
        painter.drawText(line, _RIGHT, f"{self._matrix.value_label}   {low}")

    def _short(self, name: str) -> str:
        return self._metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, _LONGEST_LABEL)


def _round_stride(least: float) -> int:
    """Labels on an hourly axis then fall at the same time of each day."""
    return next((stride for stride in (1, 2, 3, 4, 6, 8, 12) if stride >= least), 24 * math.ceil(least / 24))
