"""The pane that opens beside a result when a row, point or cell is clicked."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from core.keys import Key
from core.result import Result
from gui.later import dismantle
from gui.results.blocks import whole
from gui.widgets import SPRING, Holder, button, column, label, panel, row, scrolling
from gui.worker import Worker


class DetailPane(QWidget):
    export_wanted = Signal(Result)

    def __init__(self, find: Callable[[Key], Result]) -> None:
        super().__init__()
        self._find = find
        self.trail: list[Result] = []
        self.worker = Worker(self)
        self.worker.failed.connect(self._on_failure)
        self.title = label(role="heading", wrap=True)
        self.back = button("‹ 返回", self._go_back, "link")
        self.widen = button("放大", role="link")
        self.widen.setCheckable(True)
        self.widen.toggled.connect(lambda wide: self.widen.setText("还原" if wide else "放大"))
        self._export = button("导出", lambda: self.export_wanted.emit(self.trail[-1]), "link")
        self.body = Holder(dismantle)
        tools = (self._export, self.widen, button("关闭", self.dismiss, "link"))
        bar = panel(row(self.back, self.title, *tools, spacing=2, margin=6, grow=self.title), "card")
        self.setLayout(column(bar, self.body, spacing=6, grow=self.body))
        self.setMinimumWidth(380)
        self.hide()

    def open(self, key: Key) -> None:
        """Start a new trail."""
        self.trail.clear()
        self._follow(key)

    def dismiss(self) -> None:
        self.worker.cancel()
        self.widen.setChecked(False)
        self.hide()
        self.body.hold(None)

    def _follow(self, key: Key) -> None:
        self.title.setText("正在读取…")
        self._export.setEnabled(False)
        self.back.setVisible(bool(self.trail))
        self.show()
        find = self._find
        self.worker.start(lambda _: find(key), self._arrive)

    def _arrive(self, result: Result) -> None:
        self.trail.append(result)
        self.title.setText(result.title)
        self._export.setEnabled(True)
        self.back.setVisible(len(self.trail) > 1)
        self.body.hold(scrolling(whole(result, self._follow)))

    def _go_back(self) -> None:
        self.worker.cancel()
        # While a detail is loading or has failed, the last one in the trail is the way back.
        if self._export.isEnabled():
            self.trail.pop()
        self._arrive(self.trail.pop())

    def _on_failure(self, message: str) -> None:
        self.title.setText("没有详情")
        self.body.hold(panel(column(label(message, "warning", wrap=True), SPRING)))
