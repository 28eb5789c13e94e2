"""Nodes on an ellipse, joined by weighted edges."""

from collections import defaultdict
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QPen

from core import palette
from core.arrays import Floats
from core.charts import Network, Style
from core.keys import Key
from gui.charts.canvas import Canvas, LegendEntry
from gui.theme import font

_LONGEST_LABEL = 150
_REACH_PX = 6
_PARALLEL_GAP_PX = 7


class NetworkMap(Canvas):
    def __init__(self, network: Network) -> None:
        super().__init__(320)
        self._network = network
        self._hidden: set[str] = set()
        solid = {edge.kind for edge in network.edges if not edge.dashed}
        drawn = [edge.kind for edge in network.edges]
        kinds = dict.fromkeys((*network.kinds, *drawn))
        colours = zip(kinds, palette.colours_for([None] * len(kinds)), strict=True)
        self._colours = {kind: colour for kind, colour in colours if kind in drawn}
        for kind, colour in self._colours.items():
            style = Style.LINE if kind in solid else Style.DASHED
            self.legend.append(LegendEntry(kind, colour, style, partial(self._show_kind, kind)))
        metrics = QFontMetrics(font())
        self._names = [metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, _LONGEST_LABEL) for name in network.nodes]
        self._label_room = max(map(metrics.horizontalAdvance, self._names), default=0)
        angles = np.linspace(0, 2 * np.pi, len(network.nodes), endpoint=False) - np.pi / 2
        self._directions = np.column_stack([np.cos(angles), np.sin(angles)])

    def segments(self) -> Floats:
        """Each edge's two ends. Edges between the same nodes run side by side."""
        pairs = [(min(edge.source, edge.target), max(edge.source, edge.target)) for edge in self._network.edges]
        ends = self._places()[np.array(pairs, int).reshape(-1, 2)]
        together = defaultdict(list)
        for index, pair in enumerate(pairs):
            together[pair].append(index)
        for indices in together.values():
            along = ends[indices[0], 1] - ends[indices[0], 0]
            across = np.array([-along[1], along[0]]) / max(np.hypot(*along), 1) * _PARALLEL_GAP_PX
            ends[indices] += (np.arange(len(indices)) - (len(indices) - 1) / 2)[:, None, None] * across
        return ends

    def at(self, point: QPointF) -> tuple[str, Key | None]:
        edges, ends = self._network.edges, self.segments()
        along, offset = ends[:, 1] - ends[:, 0], np.array([point.x(), point.y()]) - ends[:, 0]
        share = np.clip((offset * along).sum(1) / np.maximum((along**2).sum(1), 1), 0, 1)
        distances = np.hypot(*(offset - share[:, None] * along).T)
        distances[np.array([edge.kind in self._hidden for edge in edges], bool)] = np.inf
        if not edges or distances.min() > _REACH_PX:
            return "", None
        edge = edges[int(distances.argmin())]
        return edge.label or f"{self._network.nodes[edge.source]} — {self._network.nodes[edge.target]}", edge.key

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(13 if len(self._names) < 30 else 10))
            linked = set()
            for edge, (start, end) in zip(self._network.edges, self.segments(), strict=True):
                if edge.kind not in self._hidden:
                    style = Qt.PenStyle.DashLine if edge.dashed else Qt.PenStyle.SolidLine
                    painter.setPen(QPen(QColor(self._colours[edge.kind]), 1 + 3 * edge.weight, style))
                    painter.drawLine(QPointF(*start), QPointF(*end))
                    linked |= {edge.source, edge.target}
            for node, (place, direction) in enumerate(zip(self._places(), self._directions, strict=True)):
                painter.setPen(QPen(QColor("white"), 2))
                painter.setBrush(QColor(palette.ACCENT if node in linked else "#B8C3C9"))
                painter.drawEllipse(QPointF(*place), 9, 9)
                painter.setPen(QColor(palette.INK if node in linked else palette.FAINT_INK))
                width = painter.fontMetrics().horizontalAdvance(self._names[node]) + 2
                room = QRectF(0, 0, width, 20)
                outward = np.clip(direction[0] * 4, -1, 1) * (width / 2 + 12 * abs(direction[0]))
                room.moveCenter(QPointF(place[0] + outward, place[1] + direction[1] * 20))
                painter.drawText(room, Qt.AlignmentFlag.AlignCenter, self._names[node])

    def _places(self) -> Floats:
        height = self.height() / 2 - 34
        width = min(self.width() / 2 - self._label_room - 18, 1.7 * height)
        return np.array([self.width(), self.height()]) / 2 + self._directions * np.maximum([width, height], 30)

    def _show_kind(self, kind: str, visible: bool) -> None:
        self._hidden = self._hidden - {kind} if visible else self._hidden | {kind}
        self.update()
