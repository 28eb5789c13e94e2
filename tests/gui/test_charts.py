import time

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage

from core.charts import BarChart, Matrix, Network, Series, XYChart
from gui.charts.axes import TimeAxis
from gui.charts.card import ChartCard, MatrixChooser
from tests.demo import IDS, TIMES

SECONDS = TIMES.astype(int)


def opened(user, window):
    user.wait()
    return window.analysis.view.detail.title.text()


def test_hovering_reads_every_line_and_a_gap_stays_empty(user, finished):
    card = user.turn_to("曲线").findChild(ChartCard)
    plot = card.canvas
    text, _ = plot.at(plot.box.mapViewToScene(QPointF(SECONDS[3], 200)))
    assert text == "2026-06-01 03:00\n电压：190\n区间：185 ～ 195\n电流：3"
    plot.legend[2].set_visible(False)
    gap = plot.view.mapFromScene(plot.box.mapViewToScene(QPointF(SECONDS[2], 205.5)))
    pixels = plot.view.grab().toImage()
    assert min(pixels.pixelColor(gap.x(), gap.y() + down).red() for down in range(-6, 7)) > 215


def test_clicking_a_dot_opens_it(user, finished):
    plot = user.turn_to("散点").findChild(ChartCard).canvas
    user.click(plot.view.viewport(), plot.view.mapFromScene(plot.box.mapViewToScene(QPointF(1, 3))))
    assert opened(user, finished) == f"台区 {IDS[1]}"


def test_clicking_a_bar_opens_it(user, finished):
    plot = user.turn_to("概要").findChild(ChartCard).canvas
    user.click(plot.view.viewport(), plot.view.mapFromScene(plot.box.mapViewToScene(QPointF(2, 0.5))))
    assert opened(user, finished) == f"台区 {IDS[2]}"


def test_matrices_are_chosen_by_case_and_cells_open(user, finished):
    chooser = user.turn_to("矩阵").findChild(MatrixChooser)
    canvas = chooser.holder.content.canvas
    assert canvas.at(canvas.cell_centre(2, 1))[0] == f"{IDS[2]}\n乙\n5.0"
    user.click(canvas, canvas.cell_centre(1, 0).toPoint())
    assert opened(user, finished) == f"台区 {IDS[1]}"
    chooser.lists[0].setCurrentIndex(1)
    chooser.lists[0].activated.emit(1)
    assert chooser.holder.content.chart.choice == ("同降",)


def test_clicking_an_edge_opens_it(user, finished):
    canvas = user.turn_to("网络").findChild(ChartCard).canvas
    user.click(canvas, QPointF(*canvas.segments()[0].mean(0)).toPoint())
    assert opened(user, finished) == f"台区 {IDS[0]}"


def test_a_saved_picture_is_three_times_the_card(user, finished, tmp_path):
    card = user.turn_to("曲线").findChild(ChartCard)
    user.choose(tmp_path / "图.png")
    card.save()
    assert QImage(str(tmp_path / "图.png")).size() == card.size() * 3


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the zone cannot be changed here")
def test_times_do_not_shift_in_china(qapp, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CST-8")
        time.tzset()
        labels = TimeAxis().tickStrings(SECONDS[:2], 1, 3600)
    time.tzset()
    assert labels == ["6月1日", "01:00"]


@pytest.mark.parametrize("days", [0.1, 1, 3, 14, 35, 92, 365, 730, 30 * 365])
def test_a_time_axis_has_a_few_different_labels_at_any_length(qapp, days):
    axis, start = TimeAxis(), float(SECONDS[0])
    axis.range = start, start + days * 86_400
    ((spacing, ticks),) = axis.tickValues(*axis.range, 500)
    assert 3 <= len(set(axis.tickStrings(ticks, 1, spacing))) <= len(ticks) <= 7


@pytest.mark.parametrize(
    "chart",
    [
        XYChart(title="空", x_label="", y_label="", series=()),
        XYChart(title="空", x_label="", y_label="", series=(Series("无", TIMES, np.full(6, np.nan)),)),
        BarChart(title="空", categories=(), value_label="", bars=()),
        Matrix(title="空", rows=(), columns=(), values=np.zeros((0, 0))),
        Network(title="空", nodes=(), edges=()),
    ],
)
def test_a_chart_of_nothing_draws_and_has_nothing_to_say(qapp, qtbot, chart):
    card = ChartCard(chart)
    qtbot.addWidget(card)
    card.resize(500, 400)
    assert not card.picture().isNull()
    assert card.canvas.at(QPointF(200, 150)) == ("", None)
