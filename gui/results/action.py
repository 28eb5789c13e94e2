"""A page for a look-up or comparison: its form, a button, and its answer."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from core.analysis import Action
from core.project.contents import Outcome
from core.result import Result
from gui.forms import Form
from gui.results.blocks import OnPick, whole
from gui.session import Session
from gui.widgets import SPRING, Holder, button, column, label, panel, row, scrolling


class ActionPage(QWidget):
    export_wanted = Signal(Result)

    def __init__(self, action: Action[Any], outcome: Outcome, session: Session, on_pick: OnPick) -> None:
        super().__init__()
        self._action, self._outcome, self._session, self._on_pick = action, outcome, session, on_pick
        self.answer: Result | None = None
        self.form = Form(action.params)
        self.form.suggest_from(outcome.tables)
        for editor in self.form.findChildren(QLineEdit):
            editor.returnPressed.connect(self._run)
        self.start = button(action.title, self._run, "primary")
        self._export = button("导出此页", lambda: self.export_wanted.emit(self.answer))
        self._body = Holder()
        about = label(action.description, wrap=True)
        card = panel(column(about, self.form, row(self.start, self._export, SPRING), margin=12), "card")
        self.setLayout(column(scrolling(column(card, self._body, grow=self._body))))
        self._export.hide()
        session.worker.busy_changed.connect(self.start.setDisabled)
        self.start.setDisabled(session.worker.busy)

    def _run(self) -> None:
        if not self._session.worker.busy and (params := self.form.checked()) is not None:
            run, outcome = self._action.run, self._outcome
            self._session.start(
                self._action.title, lambda progress: run(outcome.tables, outcome.result, params, progress), self._show
            )

    def _show(self, answer: Result) -> None:
        self.answer = answer
        self._export.show()
        self._body.hold(panel(whole(answer, self._on_pick)))
