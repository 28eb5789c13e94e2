"""A list whose entries have a title and a line of status."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from core import palette
from core.charts import Tone
from gui.theme import font
from gui.widgets import as_tip

STATUS = Qt.ItemDataRole.UserRole
_COLOUR = Qt.ItemDataRole.UserRole + 1
# A title ends with its sheet's name, which tells a workbook's entries apart.
_MIDDLE, _END = Qt.TextElideMode.ElideMiddle, Qt.TextElideMode.ElideRight


class Sidebar(QListWidget):
    def __init__(self, width: int = 200) -> None:
        super().__init__()
        self.setProperty("role", "sidebar")
        self.setFixedWidth(width)
        self.setMouseTracking(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_Entry(self))

    def set_entry(self, row: int, title: str, status: str, tone: Tone | None = None) -> None:
        if row == self.count():
            self.addItem(QListWidgetItem())
        item = self.item(row)
        item.setText(title)
        item.setData(STATUS, status)
        item.setData(_COLOUR, palette.TONES[tone] if tone else palette.FAINT_INK)
        item.setToolTip(as_tip(f"{title}\n{status}"))


class _Entry(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(0, 52)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if selected or option.state & QStyle.StateFlag.State_MouseOver:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(palette.ACCENT_TINT if selected else "#F3F6F7"))
            painter.drawRoundedRect(option.rect.adjusted(0, 1, 0, -1), 5, 5)
        lines = (
            (index.data(), font(14, bold=selected), palette.ACCENT if selected else palette.INK, 6, _MIDDLE),
            (index.data(STATUS), font(12), index.data(_COLOUR), 28, _END),
        )
        for text, typeface, colour, top, cut in lines:
            painter.setFont(typeface)
            painter.setPen(QColor(colour))
            room = option.rect.adjusted(10, top, -6, 0)
            painter.drawText(room, painter.fontMetrics().elidedText(text, cut, room.width()))
        painter.restore()
