"""A form generated from a parameter class."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QCompleter, QGridLayout, QLineEdit, QWidget

from core.params import AUTOMATIC, Params, Spec, to_text
from core.problems import InputError
from core.tables import Tables
from gui.widgets import Banner, Choice, as_tip, button, column, label, panel, row

Editor = QCheckBox | QComboBox | QLineEdit
_EDITOR_WIDTH = 200


class Form(QWidget):
    """Basic parameters first. Values are kept as typed, so a wrong one is explained rather than clamped."""

    changed = Signal()

    def __init__(self, params: type[Params]) -> None:
        super().__init__()
        self._params = params
        self._specs = [spec for spec in params.specs() if not spec.is_group]
        self.editors = {spec.name: self._editor(spec) for spec in self._specs}
        self.error = Banner("error")
        advanced = [spec for spec in self._specs if spec.setting.advanced]
        self._advanced = panel(self._grid(advanced))
        self.more = button(f"高级参数（{len(advanced)} 项）", role="pill")
        self.more.setCheckable(True)
        self.more.toggled.connect(self._advanced.setVisible)
        basic = self._grid([spec for spec in self._specs if not spec.setting.advanced])
        self.setLayout(column(self.error, basic, row(self.more, None), self._advanced, spacing=10))
        self._advanced.hide()
        self.more.setHidden(not advanced)
        self.show_values({})

    def show_values(self, values: Mapping[str, Any]) -> None:
        """What is absent shows its default."""
        self.blockSignals(True)
        for spec in self._specs:
            text, editor = to_text(values.get(spec.name, spec.default)), self.editors[spec.name]
            if isinstance(editor, QCheckBox):
                editor.setChecked(text == to_text(True))
            elif isinstance(editor, QComboBox):
                editor.setCurrentText(text)
            else:
                editor.setText("" if spec.optional and text == AUTOMATIC else text)
            if spec.setting.advanced and text != to_text(spec.default):
                self.more.setChecked(True)
        self.blockSignals(False)
        self.checked()

    def changes(self) -> dict[str, str]:
        """The values that differ from their defaults, as typed."""
        typed = {spec: _text(self.editors[spec.name]) or AUTOMATIC * spec.optional for spec in self._specs}
        return {spec.name: text for spec, text in typed.items() if text != to_text(spec.default)}

    def checked(self) -> Params | None:
        """The parameters, or None with the reason shown."""
        try:
            params = self._params.checked(self.changes())
        except InputError as error:
            self.error.say(str(error))
            return None
        self.error.say("")
        return params

    def suggest_from(self, tables: Tables) -> None:
        for spec in self._specs:
            editor = self.editors[spec.name]
            if spec.setting.suggest and isinstance(editor, QComboBox):
                text = editor.currentText()
                editor.blockSignals(True)
                editor.clear()
                editor.addItems(["", *spec.setting.suggest(tables)])
                editor.setCurrentText(text)
                editor.blockSignals(False)

    def _editor(self, spec: Spec) -> Editor:
        editor: Editor
        if spec.type is bool:
            editor = QCheckBox()
            editor.toggled.connect(self._on_edit)
        elif issubclass(spec.type, StrEnum) or spec.setting.suggest:
            editor = Choice([AUTOMATIC] * spec.optional + list(spec.type) if issubclass(spec.type, StrEnum) else ())
            editor.setEditable(spec.setting.suggest is not None)
            # Sizing to fit would measure each of a county's 台区.
            editor.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            if completer := editor.completer():
                completer.setFilterMode(Qt.MatchFlag.MatchContains)
                completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
            editor.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
            editor.currentTextChanged.connect(self._on_edit)
        else:
            editor = QLineEdit(placeholderText=AUTOMATIC if spec.optional else "")
            editor.textChanged.connect(self._on_edit)
        editor.setFixedWidth(_EDITOR_WIDTH)
        editor.setAccessibleName(spec.label)
        editor.setToolTip(as_tip(f"{spec.allowed()}\n默认：{to_text(spec.default) or '空'}"))
        return editor

    def _grid(self, specs: list[Spec]) -> QGridLayout:
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(14)
        grid.setVerticalSpacing(9)
        widths = (self.fontMetrics().horizontalAdvance(spec.label) for spec in self._specs)
        grid.setColumnMinimumWidth(0, max(widths, default=0) + 4)
        grid.setColumnStretch(2, 1)
        for line, spec in enumerate(specs):
            grid.setRowMinimumHeight(line, 27)
            grid.addWidget(label(spec.label), line, 0, Qt.AlignmentFlag.AlignRight)
            grid.addWidget(self.editors[spec.name], line, 1)
            grid.addWidget(label(spec.setting.help, "faint", wrap=True), line, 2)
        return grid

    def _on_edit(self) -> None:
        if not self.signalsBlocked():
            self.checked()
            self.changed.emit()


def _text(editor: Editor) -> str:
    if isinstance(editor, QCheckBox):
        return to_text(editor.isChecked())
    return editor.currentText() if isinstance(editor, QComboBox) else editor.text()
