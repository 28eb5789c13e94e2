from dataclasses import replace

import numpy as np
import pytest

from core import columns as c
from core.model import load_model, save_model
from core.problems import InputError
from core.tables import Tables
from tests.loss.counties import analyse, areas_of, make_county


@pytest.fixture(scope="module")
def model():
    return analyse(make_county()[0]).model


@pytest.mark.parametrize("method", ["物理模型", "线性回归", "聚类小波网络", "LMBP神经网络"])
def test_a_model_survives_its_file(method, tmp_path):
    model = analyse(make_county(areas=50)[0], method=method).model
    save_model(model, tmp_path / "june.gsmodel")
    july, _ = make_county(5, areas=10)
    fresh, loaded = (analyse(replace(july, models={"loss": m})) for m in (model, load_model(tmp_path / "june.gsmodel")))
    assert areas_of(fresh).equals(areas_of(loaded))
    assert np.isfinite(areas_of(loaded)["合理线损率(%)"]).all()
    assert f"已保存的{method}" in loaded.summary[-1] and loaded.origin.models == ("june.gsmodel",)


@pytest.mark.parametrize("count", [25, 80])
def test_next_month_is_judged_even_when_too_small_to_train_on(model, count):
    july, truth = make_county(6, areas=count, days=7, start="2026-07-01", theft_share=0.2)
    areas = areas_of(analyse(replace(july, models={"loss": model})))
    assert list(areas["超出合理区间"] == "是") == list(truth["stolen_pct"] > 0)


def test_areas_with_no_recorded_rate_are_estimated(model):
    july, truth = make_county(7, areas=60)
    areas = areas_of(analyse(replace(july, loss=july.loss.drop(columns=c.SALES_KWH), models={"loss": model})))
    assert set(areas["结论"]) == {"不可算"}
    assert (areas["合理线损率(%)"] - truth["technical_pct"]).abs().mean() < 0.4


def test_a_ledger_alone_will_do(model):
    july, truth = make_county(7, areas=60)
    areas = areas_of(analyse(Tables(ledger=july.ledger, models={"loss": model}), least_factors=2))
    assert np.corrcoef(areas["合理线损率(%)"], truth["technical_pct"])[0, 1] > 0.7
    assert truth["technical_pct"].between(areas["区间下限(%)"], areas["区间上限(%)"]).mean() > 0.9


def test_unusable_models_and_data_are_refused(model):
    july, _ = make_county(5, areas=10)
    cut = {name: array[:-1] for name, array in model.arrays.items()}
    for broken, words in (
        (replace(model, version=2), "其他版本"),
        (replace(model, arrays={}), "不完整"),
        (replace(model, arrays=cut), "不完整"),
    ):
        with pytest.raises(InputError, match=words):
            analyse(replace(july, models={"loss": broken}))
    with pytest.raises(InputError, match="缺少线损模型所需"):
        analyse(Tables(loss=july.loss[[c.AREA_ID, c.DATE, c.SUPPLY_KWH, c.SALES_KWH]], models={"loss": model}))
