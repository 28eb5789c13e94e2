"""A finished analysis: 概要, a page for each table and group of charts, and the detail pane."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSplitter, QWidget

from core.analysis import Action, Analysis
from core.charts import Chart
from core.keys import Key
from core.project.contents import Outcome
from core.quality import quality_table
from core.result import Result
from core.table import Table
from gui.pages import Page, Pages
from gui.results.action import ActionPage
from gui.results.blocks import chart_tiles, overview, table_view
from gui.results.detail import DetailPane
from gui.session import Session
from gui.widgets import column, panel, scrolling


class ResultView(QWidget):
    export_wanted = Signal(Result)

    def __init__(self, analysis: Analysis[Any], outcome: Outcome, session: Session) -> None:
        super().__init__()
        self.outcome, self._session = outcome, session
        self.detail = DetailPane(partial(analysis.detail, outcome.tables, outcome.result)) if analysis.detail else None
        self.pages = Pages(self._list_pages(analysis.actions))
        self.pages.setMinimumWidth(300)
        self._splitter = QSplitter()
        self._splitter.setChildrenCollapsible(False)
        self._splitter.setHandleWidth(8)
        self._splitter.addWidget(self.pages)
        if self.detail:
            self._splitter.addWidget(self.detail)
            self.detail.widen.toggled.connect(self.pages.setHidden)
            self.detail.export_wanted.connect(self.export_wanted)
            self.pages.buttons.idClicked.connect(self.detail.dismiss)
        self.setLayout(column(self.pages.bar, self._splitter, grow=self._splitter))

    def open_detail(self, key: Key) -> None:
        if self.detail:
            opening = self.detail.isHidden()
            self.detail.open(key)
            if opening:
                self._splitter.setSizes([450, 550])

    def _list_pages(self, actions: Sequence[Action[Any]]) -> list[Page]:
        result = self.outcome.result
        groups: dict[str, list[Chart]] = {}
        for chart in result.charts:
            if chart.page or not chart.headline:
                groups.setdefault(chart.page or chart.title, []).append(chart)
        tables = [table for table in result.tables if table.shown and (table.exported or not table.headline)]
        return [
            ("概要", self._summary_page),
            *((f"{table.name} {len(table):,}", partial(self._table_page, table)) for table in tables),
            *((name, partial(self._charts_page, charts)) for name, charts in groups.items()),
            *((action.title, partial(self._action_page, action)) for action in actions),
            (f"数据质量 {len(result.problems):,}", lambda: self._table_page(quality_table(result.problems))),
        ]

    def _summary_page(self) -> QWidget:
        result = self.outcome.result
        charts = [chart for chart in result.charts if chart.headline]
        tables = [table for table in result.tables if table.headline and table.shown]
        return scrolling(overview(result, charts, tables, self.open_detail))

    def _table_page(self, table: Table) -> QWidget:
        return panel(column(table_view(table, self.open_detail), margin=10), "card")

    def _charts_page(self, charts: Sequence[Chart]) -> QWidget:
        return scrolling(column(chart_tiles(charts, self.open_detail)))

    def _action_page(self, action: Action[Any]) -> QWidget:
        page = ActionPage(action, self.outcome, self._session, self.open_detail)
        page.export_wanted.connect(self.export_wanted)
        return page
