"""Small building blocks. Users' text is always shown as plain text."""

import html
from collections.abc import Callable, Iterable

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QCursor, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLayoutItem,
    QPushButton,
    QScrollArea,
    QToolTip,
    QVBoxLayout,
    QWidget,
)

# In `row` and `column`: take up the spare room here.
SPRING = None
Item = QWidget | QLayout | None


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    if wrap:
        made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


class Banner(QLabel):
    """A wrapped label that takes no room while it has nothing to say."""

    def __init__(self, role: str) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setWordWrap(True)
        self.hide()

    def say(self, text: str) -> None:
        self.setText(text)
        self.setHidden(not text)


def button(text: str, on_click: Callable[[], object] | None = None, role: str = "") -> QPushButton:
    made = QPushButton(text.replace("&", "&&"))
    made.setProperty("role", role)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setAutoDefault(False)
    if on_click is not None:
        made.clicked.connect(lambda: on_click())
    return made


class Choice(QComboBox):
    """A drop-down list that scrolling the page past it does not change."""

    def __init__(self, items: Iterable[str] = ()) -> None:
        super().__init__()
        self.setMaxVisibleItems(16)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.addItems(list(items))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def row(*items: Item, spacing: int = 8, margin: int = 0, grow: Item = None) -> QBoxLayout:
    return _box(QHBoxLayout(), items, spacing, margin, grow)


def column(*items: Item, spacing: int = 8, margin: int = 0, grow: Item = None) -> QBoxLayout:
    return _box(QVBoxLayout(), items, spacing, margin, grow)


def _box(box: QBoxLayout, items: Iterable[Item], spacing: int, margin: int, grow: Item) -> QBoxLayout:
    box.setSpacing(spacing)
    box.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, int(item is grow))
        else:
            box.addWidget(item, int(item is grow))
    return box


def panel(layout: QLayout, role: str = "page") -> QFrame:
    made = QFrame()
    made.setProperty("role", role)
    made.setLayout(layout)
    return made


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setWidget(panel(layout))
    return area


class Holder(QWidget):
    """Shows one widget, and deletes the one before."""

    def __init__(self, delete: Callable[[QWidget], object] = QWidget.deleteLater) -> None:
        super().__init__()
        self._delete = delete
        self._box = column()
        self.setLayout(self._box)
        self.content: QWidget | None = None

    def hold(self, content: QWidget | None) -> None:
        if self.content is not None:
            self.content.hide()
            self._box.removeWidget(self.content)
            self._delete(self.content)
        self.content = content
        if content is not None:
            self._box.addWidget(content)


def as_tip(text: str) -> str:
    """Tool tips are HTML."""
    escaped = html.escape(text).replace("\n", "<br>")
    short = max(map(len, text.split("\n"))) < 40
    return f"<div style='white-space:{'pre' if short else 'normal'}'>{escaped}</div>" if text else ""


def hover(widget: QWidget, text: str, *, clickable: bool = False) -> None:
    """Show, or with no text hide, a tip at the pointer."""
    QToolTip.showText(QCursor.pos(), as_tip(text), widget)
    widget.setCursor(Qt.CursorShape.PointingHandCursor if clickable else Qt.CursorShape.ArrowCursor)


class Flow(QLayout):
    """Left to right, wrapping like words."""

    def __init__(self, widgets: Iterable[QWidget], spacing: int = 6) -> None:
        super().__init__()
        self._items: list[QLayoutItem] = []
        self.setSpacing(spacing)
        self.setContentsMargins(0, 0, 0, 0)
        for widget in widgets:
            self.addWidget(widget)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def expandingDirections(self) -> Qt.Orientation:
        return Qt.Orientation(0)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((place.bottom() + 1 for place in self._places(width)), default=0)

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def minimumSize(self) -> QSize:
        return QSize(0, max((item.sizeHint().height() for item in self._items), default=0))

    def setGeometry(self, rect: QRect) -> None:
        super().setGeometry(rect)
        for item, place in zip(self._items, self._places(rect.width()), strict=True):
            item.setGeometry(place.translated(rect.topLeft()))

    def _places(self, width: int) -> list[QRect]:
        places, x, y, line_height = [], 0, 0, 0
        for item in self._items:
            size = item.sizeHint()
            if x and x + size.width() > width:
                x, y, line_height = 0, y + line_height + self.spacing(), 0
            places.append(QRect(QPoint(x, y), size))
            x, line_height = x + size.width() + self.spacing(), max(line_height, size.height())
        return places
