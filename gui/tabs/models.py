"""The 模型 menu of an analysis that fits or uses a model."""

from typing import Any

from PySide6.QtWidgets import QMenu, QWidget

from core.analysis import Analysis
from core.model import SUFFIX, save_model
from core.problems import InputError
from gui import dialogs
from gui.session import Session


class ModelMenu(QMenu):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._owner = session, parent
        self.saving = self.addAction("保存本次得到的模型…", self._save)
        self.loading = self.addAction("载入并使用已保存的模型…", self._load)
        self.dropping = self.addAction("不再使用载入的模型", self._drop)

    def serve(self, analysis: Analysis[Any]) -> None:
        self._analysis = analysis
        outcome = self._session.outcomes.get(analysis.key)
        self._fitted = outcome.result.model if outcome else None
        self.saving.setEnabled(self._fitted is not None)
        self.dropping.setEnabled(any(kind in self._session.models for kind in analysis.model_kinds))

    def _save(self) -> None:
        path = dialogs.choose_target(self._owner, "保存模型", f"{self._analysis.title}{SUFFIX}", "模型")
        try:
            if path and self._fitted:
                save_model(self._fitted, path)
        except InputError as error:
            dialogs.tell(self._owner, "模型没有保存", str(error))

    def _load(self) -> None:
        if path := dialogs.choose_file(self._owner, "载入模型", f"模型 (*{SUFFIX})"):
            try:
                model = self._analysis.open_model(path)
            except InputError as error:
                dialogs.tell(self._owner, "模型没有载入", str(error))
                return
            self._session.use_model(model.kind, model)

    def _drop(self) -> None:
        for kind in self._analysis.model_kinds:
            self._session.use_model(kind, None)
