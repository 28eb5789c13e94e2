"""The bar at the foot of the window: progress and cancel, then what was saved."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar

from gui.session import Session
from gui.widgets import button, label

_STEPS = 1000


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._saved = Path()
        self.setSizeGripEnabled(False)
        self.setContentsMargins(10, 0, 10, 0)
        self.setFixedHeight(34)
        self.message = label(role="faint")
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.bar = QProgressBar(maximum=_STEPS, textVisible=False)
        self.bar.setFixedWidth(280)
        self.cancel = button("取消", self._cancel)
        self._links = (
            button("打开文件", lambda: open_in_desktop(self._saved), "link"),
            button("打开所在文件夹", lambda: open_in_desktop(self._saved.parent), "link"),
        )
        self.addWidget(self.message, 1)
        for widget in (*self._links, self.bar, self.cancel):
            self.addPermanentWidget(widget)
        session.worker.busy_changed.connect(self._on_busy)
        session.worker.progressed.connect(self._on_progress)
        session.exported.connect(self._on_export)
        self._on_busy(False)

    def _on_busy(self, busy: bool) -> None:
        self.message.setText(f"{self._session.activity}…" if busy else "")
        self.bar.setValue(0)
        self.bar.setVisible(busy)
        self.cancel.setVisible(busy)
        for link in self._links:
            link.hide()

    def _on_progress(self, fraction: float, stage: str) -> None:
        self.bar.setValue(round(fraction * _STEPS))
        self.message.setText(f"{self._session.activity}：{stage}" if stage else f"{self._session.activity}…")

    def _cancel(self) -> None:
        self._session.worker.cancel()
        self.message.setText(f"已取消{self._session.activity}。")

    def _on_export(self, paths: list[Path]) -> None:
        self._saved = paths[0]
        self.message.setText(f"已保存 {paths[0]}" + f"，另有 {len(paths) - 1} 个工作簿在同一文件夹" * (len(paths) > 1))
        for link in self._links:
            link.show()


def open_in_desktop(path: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))
