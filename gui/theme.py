"""Font, colours and Qt's own Chinese texts."""

from string import Template

from PySide6.QtCore import QLibraryInfo, QLocale, Qt, QTranslator
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from core import palette
from core.files import RESOURCES

FONT_FAMILY = "GridSight Sans"
ICONS = RESOURCES / "icons"


def font(size_px: int = 13, *, bold: bool = False) -> QFont:
    made = QFont(FONT_FAMILY)
    made.setPixelSize(size_px)
    made.setBold(bold)
    return made


def apply_theme(app: QApplication) -> None:
    for path in sorted((RESOURCES / "fonts").glob("*.otf")):
        QFontDatabase.addApplicationFont(str(path))
    app.setStyle("Fusion")
    app.styleHints().setColorScheme(Qt.ColorScheme.Light)
    colours = QPalette(QColor("#F3F6F7"))
    for role in (QPalette.ColorRole.Text, QPalette.ColorRole.WindowText, QPalette.ColorRole.ButtonText):
        colours.setColor(QPalette.ColorGroup.Active, role, QColor(palette.INK))
        colours.setColor(QPalette.ColorGroup.Inactive, role, QColor(palette.INK))
    for role in (QPalette.ColorRole.Highlight, QPalette.ColorRole.Link):
        colours.setColor(role, QColor(palette.ACCENT))
    app.setPalette(colours)
    app.setFont(font())
    app.setWindowIcon(QIcon(str(ICONS / "gridsight.svg")))
    sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(sheet.safe_substitute(vars(palette), ICONS=ICONS.as_posix()))
    translator = QTranslator(app)
    translator.load(QLocale("zh_CN"), "qtbase", "_", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
    app.installTranslator(translator)
