"""Messages, questions and file choosers."""

from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

_MOST_LINES = 12
_last_folder: list[Path] = []


def tell(parent: QWidget | None, title: str, text: str) -> None:
    """Show a message and return at once."""
    lines = text.split("\n")
    box = _box(parent, QMessageBox.Icon.Warning, title, "\n".join(lines[:_MOST_LINES]))
    if len(lines) > _MOST_LINES:
        box.setDetailedText(text)
    box.addButton("知道了", QMessageBox.ButtonRole.AcceptRole)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if parent is None:
        box.exec()
    else:
        box.open()


def ask(parent: QWidget, title: str, text: str, *answers: str) -> str | None:
    """The chosen answer, or None for 取消."""
    box = _box(parent, QMessageBox.Icon.Question, title, text)
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.AcceptRole) for answer in answers]
    box.addButton("取消", QMessageBox.ButtonRole.RejectRole)
    box.setDefaultButton(buttons[0])
    box.exec()
    box.deleteLater()
    return next((button.text() for button in buttons if button is box.clickedButton()), None)


def choose_files(parent: QWidget, title: str, kinds: str) -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, title, str(_folder()), kinds)
    return [_remember(Path(name)) for name in names]


def choose_file(parent: QWidget, title: str, kinds: str) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, str(_folder()), kinds)
    return _remember(Path(name)) if name else None


def choose_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, str(_folder()))
    return _remember(Path(name)) if name else None


def choose_target(parent: QWidget, title: str, name: str, kind: str) -> Path | None:
    """Where to save a file; it always gets the suffix that `name` has."""
    suffix = Path(name).suffix
    chosen, _ = QFileDialog.getSaveFileName(parent, title, str(_folder() / name), f"{kind} (*{suffix})")
    if not chosen:
        return None
    path = Path(chosen if chosen.lower().endswith(suffix) else chosen + suffix)
    # The chooser asked only about the name as typed.
    if path != Path(chosen) and path.exists() and not ask(parent, title, f"{path.name} 已存在，要替换吗？", "替换"):
        return None
    return _remember(path)


def _box(parent: QWidget | None, icon: QMessageBox.Icon, title: str, text: str) -> QMessageBox:
    box = QMessageBox(icon, title, text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return box


def _folder() -> Path:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return _last_folder[0] if _last_folder else Path(documents)


def _remember(path: Path) -> Path:
    _last_folder[:] = [path.parent]
    return path
