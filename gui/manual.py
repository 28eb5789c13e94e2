"""The Chinese manual, opened with F1."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QColor, QImage, QTextCursor, QTextDocument, QTextFrameFormat, QTextTable
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from core import PRODUCT, palette
from core.files import RESOURCES
from gui.theme import font
from gui.widgets import row

FOLDER = RESOURCES / "manual"
FIRST_PAGES = ("monthly", "data", "window")
_PICTURE_WIDTH = 780


class Manual(QDialog):
    """A page for each Markdown file: the monthly job first, then the analyses in the window's order."""

    def __init__(self, parent: QWidget, analysis_keys: list[str]) -> None:
        super().__init__(parent)
        texts = {path.stem: path.read_text(encoding="utf-8") for path in sorted(FOLDER.glob("*.md"))}
        self.names = [name for name in dict.fromkeys([*FIRST_PAGES, *analysis_keys, *texts]) if name in texts]
        self._texts = [texts[name] for name in self.names]
        self.contents = QListWidget()
        self.contents.setProperty("role", "sidebar")
        self.contents.setFixedWidth(180)
        self.contents.addItems([text.partition("\n")[0].lstrip("# ") for text in self._texts])
        self.page = QTextBrowser()
        self.page.setFont(font(14))
        self.page.setOpenLinks(False)
        self.page.anchorClicked.connect(lambda url: self.turn_to(url.path().removesuffix(".md")))
        self.contents.currentRowChanged.connect(self._show)
        self.setLayout(row(self.contents, self.page, margin=10, grow=self.page))
        self.setWindowTitle(f"{PRODUCT}使用说明")
        self.resize(1060, 660)
        # Otherwise the rows keep the spacing that they had before the style sheet padded them.
        self.contents.ensurePolished()
        self.contents.doItemsLayout()
        self.contents.setCurrentRow(0)

    def turn_to(self, name: str) -> None:
        if name in self.names:
            self.contents.setCurrentRow(self.names.index(name))

    def _show(self, index: int) -> None:
        document = self.page.document()
        document.setMarkdown(self._texts[index])
        document.setDocumentMargin(18)
        self._add_pictures(document)
        _loosen(document)
        self.page.moveCursor(QTextCursor.MoveOperation.Start)

    def _add_pictures(self, document: QTextDocument) -> None:
        """Scaled here, because the document's own scaling is too coarse to read text in."""
        ratio = self.devicePixelRatioF()
        for path in FOLDER.glob("*.png"):
            if f"({path.name})" in self._texts[self.contents.currentRow()]:
                picture = QImage(str(path)).scaledToWidth(
                    round(_PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation
                )
                picture.setDevicePixelRatio(ratio)
                document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(path.name), picture)


def _loosen(document: QTextDocument) -> None:
    """Markdown takes no style sheet: space the paragraphs and rule the tables by hand."""
    block = document.begin()
    while block.isValid():
        cursor, spacing = QTextCursor(block), block.blockFormat()
        if cursor.currentTable() is None:
            spacing.setTopMargin(18 if spacing.headingLevel() > 1 else 4)
            spacing.setBottomMargin(6)
            cursor.setBlockFormat(spacing)
        block = block.next()
    for frame in document.rootFrame().childFrames():
        if isinstance(frame, QTextTable):
            ruled = frame.format()
            ruled.setBorderCollapse(True)
            ruled.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
            ruled.setBorderBrush(QColor(palette.RULE))
            ruled.setCellPadding(5)
            frame.setFormat(ruled)
