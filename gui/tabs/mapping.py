"""Lets the user correct what a table, its columns and their units were taken for."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from core.importing.sources import Correction, Mapped, Source, SourceColumn
from core.importing.vocabulary import CORRECTABLE_KINDS, choices
from core.tables import Kind
from gui.widgets import SPRING, Choice, button, column, label, row, scrolling

IGNORED_TABLE = "不使用此表"
IGNORED_COLUMN = "（不使用）"
AS_HEADED = "（按原列名作为其他指标）"
MULTIPLY = {"自动判断": None, "需要乘倍率": True, "已经乘过倍率": False}
_MOST_COLUMNS = 150


class MappingEditor(QWidget):
    corrected = Signal(object)  # a Correction, or None to forget the last one

    def __init__(self, source: Source) -> None:
        super().__init__()
        self._source, self._before = source, source.correction or Correction()
        self._units = {choice.name: choice.units for choice in choices(source.kind or Kind.CURVES)}
        self.kind = Choice([*CORRECTABLE_KINDS, IGNORED_TABLE])
        self.kind.setCurrentText(source.kind or IGNORED_TABLE)
        self.multiply = Choice(MULTIPLY)
        self.multiply.setCurrentIndex(list(MULTIPLY.values()).index(self._before.multiply))
        self.apply = button("应用更正", lambda: self.corrected.emit(self._correction()), "primary")
        self.apply.setEnabled(False)
        self.forget = button("恢复自动识别", lambda: self.corrected.emit(None))
        self.forget.setEnabled(source.correction is not None)
        self.lists: dict[str, tuple[Choice, Choice]] = {}
        grid = QGridLayout()
        grid.setColumnStretch(3, 1)
        grid.setHorizontalSpacing(14)
        for place, heading in enumerate(("文件中的列", "当作", "文件中的单位")):
            grid.addWidget(label(heading, "faint"), 0, place)
        # Past this many, columns are plain indicators; those with a trade name come first.
        shown = sorted(source.columns, key=lambda each: each.name == each.header and each.name not in self._units)
        for line, each in enumerate(source.columns if len(shown) <= _MOST_COLUMNS else shown[:_MOST_COLUMNS], 1):
            for place, widget in enumerate(self._line(each)):
                grid.addWidget(widget, line, place)
        for picker in (self.kind, self.multiply):
            picker.currentIndexChanged.connect(self._on_change)
        multiplier = (label("倍率"), self.multiply) if source.kind is Kind.CURVES else ()
        hint = label("更正会被记住，以后表头相同的文件自动沿用。", "faint")
        tools = row(label("表格类型"), self.kind, *multiplier, hint, SPRING, self.forget, self.apply)
        lines = scrolling(column(grid, SPRING))
        self.setLayout(column(tools, lines, grow=lines))

    def _line(self, each: SourceColumn) -> tuple[QWidget, ...]:
        names, units = Choice([IGNORED_COLUMN, AS_HEADED, *self._units]), Choice()
        if each.name not in (*self._units, "", each.header):
            names.addItem(each.name)
        names.setCurrentText(self._shown_name(each))
        units.setMinimumWidth(110)

        def offer_units() -> None:
            units.clear()
            units.addItems(list(self._units.get(names.currentText(), ())))
            units.setCurrentText(each.unit)
            units.setEnabled(units.count() > 1)
            units.setHidden(not units.count())

        units.setParent(self)
        offer_units()
        names.currentIndexChanged.connect(offer_units)
        for picker in (names, units):
            picker.currentIndexChanged.connect(self._on_change)
        self.lists[each.header] = names, units
        remark = "已更正" if each.corrected else "文件未写明，请核对" if each.assumed else ""
        return label(each.header[:40]), names, units, label(remark, "faint")

    def _shown_name(self, each: SourceColumn) -> str:
        is_plain = each.name == each.header and each.name not in self._units
        return AS_HEADED if is_plain else each.name or IGNORED_COLUMN

    def _on_change(self) -> None:
        self.apply.setEnabled(True)

    def _correction(self) -> Correction:
        """Only what the user changed, on top of earlier corrections; the rest is still guessed."""
        columns = dict(self._before.columns)
        for each in self._source.columns:
            if each.header in self.lists:
                name, unit = (picker.currentText() for picker in self.lists[each.header])
                if name != self._shown_name(each) or (unit != each.unit and self.lists[each.header][1].isEnabled()):
                    columns[each.header] = Mapped({IGNORED_COLUMN: "", AS_HEADED: each.header}.get(name, name), unit)
        ignored = self.kind.currentText() == IGNORED_TABLE
        kind = self._before.kind if ignored else Kind(self.kind.currentText())
        return Correction(kind, columns, ignored, MULTIPLY[self.multiply.currentText()])
