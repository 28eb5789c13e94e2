"""A chart with its title, legend and note, which can be copied or saved as a picture."""

from collections.abc import Sequence

from PySide6.QtCore import QBuffer, QSize, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QImage, QImageWriter, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy, QWidget

from core.charts import BarChart, Chart, Matrix, Network, Style, XYChart, first_keys
from core.files import legal_name, replacing
from core.keys import Key
from core.problems import InputError
from gui import dialogs
from gui.charts.bars import BarPlot
from gui.charts.canvas import Canvas, LegendEntry
from gui.charts.matrix import HeatMap
from gui.charts.network import NetworkMap
from gui.charts.plot import Plot
from gui.charts.xy import XYPlot
from gui.widgets import SPRING, Choice, Flow, Holder, button, column, label, panel, row

# pyqtgraph's own large export shrinks text, so pictures are the widget rendered at this pixel ratio.
PICTURE_RATIO = 3
_MOST_LEGEND_ENTRIES = 24


class ChartCard(QFrame):
    picked = Signal(Key)

    def __init__(self, chart: Chart) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.chart = chart
        self.canvas = _canvas(chart)
        self.canvas.picked.connect(self.picked)
        self._tools = panel(row(button("复制", self.copy, "link"), button("存为图片", self.save, "link"), spacing=0))
        title = label(chart.title, "heading", wrap=True)
        box = column(row(title, self._tools, grow=title), spacing=4, margin=10)
        entries = [entry for entry in self.canvas.legend if entry.name][:_MOST_LEGEND_ENTRIES]
        if len(entries) > 1 or isinstance(chart, Network):
            box.addWidget(panel(Flow(map(_legend_button, entries), spacing=4)))
        box.addWidget(self.canvas, 1)
        if note := chart.note + "点击可看详情。" * bool(first_keys(chart)):
            box.addWidget(label(note, "faint", wrap=True))
        self.setLayout(box)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.addAction("复制图片").triggered.connect(self.copy)
        self.addAction("存为图片…").triggered.connect(self.save)
        if isinstance(self.canvas, Plot):
            self.addAction("显示全部（拖框放大，双击还原）").triggered.connect(self.canvas.reset_zoom)

    def picture(self) -> QImage:
        image = QImage(self.size() * PICTURE_RATIO, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(PICTURE_RATIO)
        image.fill(Qt.GlobalColor.white)
        self.render(image)
        with QPainter(image) as painter:
            painter.fillRect(self._tools.geometry(), Qt.GlobalColor.white)
        return image

    def copy(self) -> None:
        QGuiApplication.clipboard().setImage(self.picture())

    def save(self) -> None:
        if path := dialogs.choose_target(self, "存为图片", f"{legal_name(self.chart.title)}.png", "PNG 图片"):
            encoded = QBuffer()
            QImageWriter(encoded, b"png").write(self.picture())
            try:
                with replacing(path) as stream:
                    stream.write(encoded.data().data())
            except InputError as error:
                dialogs.tell(self, "无法保存", str(error))


class MatrixChooser(QWidget):
    """One of several matrices, picked with a drop-down list for each part of their `choice`."""

    picked = Signal(Key)

    def __init__(self, matrices: Sequence[Matrix]) -> None:
        super().__init__()
        self._matrices = {matrix.choice or (matrix.title,): matrix for matrix in matrices}
        self.lists = [Choice() for _ in range(max(map(len, self._matrices)))]
        for each in self.lists:
            each.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
            each.activated.connect(self._choose)
        self.holder = Holder()
        self.setLayout(column(row(*self.lists, SPRING), self.holder, grow=self.holder))
        self._choose()

    def _choose(self) -> None:
        """Each list offers what exists under the lists before it, and keeps its pick where it can."""
        choices = list(self._matrices)
        for depth, each in enumerate(self.lists):
            names = list(dict.fromkeys(choice[depth] for choice in choices if len(choice) > depth))
            kept = each.currentText()
            each.clear()
            each.addItems(names)
            each.setCurrentText(kept)
            each.setHidden(len(names) < 2)
            choices = [choice for choice in choices if not names or choice[depth : depth + 1] == (each.currentText(),)]
        card = ChartCard(self._matrices[choices[0]])
        card.picked.connect(self.picked)
        self.holder.hold(card)


def _canvas(chart: Chart) -> Canvas:
    match chart:
        case XYChart():
            return XYPlot(chart)
        case BarChart():
            return BarPlot(chart)
        case Matrix():
            return HeatMap(chart)
        case Network():
            return NetworkMap(chart)


def _legend_button(entry: LegendEntry) -> QPushButton:
    """Click to hide or show the series."""
    swatch = QPixmap(54, 30)
    swatch.fill(Qt.GlobalColor.transparent)
    colour = QColor(entry.colour)
    with QPainter(swatch) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if entry.style is Style.BAND:
            painter.fillRect(12, 0, 36, 30, colour)
        elif entry.style is Style.POINTS:
            painter.setPen(QPen(colour, 24, c=Qt.PenCapStyle.RoundCap))
            painter.drawPoint(30, 15)
        else:
            painter.setPen(
                QPen(colour, 6, Qt.PenStyle.DotLine if entry.style is Style.DASHED else Qt.PenStyle.SolidLine)
            )
            painter.drawLine(0, 15, 54, 15)
    made = button(entry.name, role="legend")
    made.setIcon(QIcon(swatch))
    made.setIconSize(QSize(18, 10))
    made.setCheckable(True)
    made.setChecked(True)
    made.toggled.connect(lambda visible: entry.set_visible(visible))
    return made
