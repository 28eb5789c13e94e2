from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, precision_recall_fscore_support

from core.algorithms.multitask.settings import Settings
from core.algorithms.scores import held_out, score
from core.analyses.voltage import run as voltage_run
from core.analyses.voltage.causes.learning import shipped_model
from core.analyses.voltage.diagnosis import MODEL_KIND, Cause
from core.analyses.voltage.learning.labels import read_labels
from core.analyses.voltage.learning.lessons import gather, split, with_stand_ins
from core.analyses.voltage.learning.trials import Marks
from core.analyses.voltage.limits import Limits
from core.analyses.voltage.monitor import monitor
from core.analyses.voltage.params import TrainParams, VoltageParams
from core.analyses.voltage.record import VOLTAGE, VOLTAGE_TRAIN
from core.exporting.workbook import write_workbook
from core.importing.load import load_tables
from core.model import load_model, save_model
from core.problems import InputError
from core.progress import Cancelled, Progress
from tools.voltage_labels import labels_of

LOCAL_CUSTOM = {"出口电压低": "线径细", "三相不平衡": "线径细"}


@pytest.fixture(scope="module")
def labels(county):
    return labels_of(county)[["台区编号", "主要成因"]]


@pytest.fixture(scope="module")
def retaught(county, labels):
    """Labels that the shipped model gets wrong, and the points that training plotted."""
    points = []
    return train(county, labels.replace(LOCAL_CUSTOM), Progress(on_point=points.append)), points


def train(county, labels, progress=None, model=None, **params):
    tables = replace(county.tables, labels=labels, models={MODEL_KIND: model} if model else {})
    return VOLTAGE_TRAIN.execute(tables, TrainParams(**params), progress or Progress())


def lessons_of(county, labels):
    return gather(monitor(county.tables, Limits(), Progress()), read_labels(labels), Progress())


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(-1, 3)), min_size=1, max_size=30))
def test_scores_equal_scikit_learns(pairs):
    truth, predicted = np.array(pairs).T
    ours = score(truth, predicted, 4)
    theirs = precision_recall_fscore_support(
        truth, predicted, labels=np.unique(truth), average="macro", zero_division=0
    )
    assert ours.accuracy == accuracy_score(truth, predicted)
    assert [ours.macro(ours.precision), ours.macro(ours.recall), ours.macro_f1] == pytest.approx(theirs[:3])


def test_every_class_is_held_out_in_proportion_but_never_wholly():
    classes = np.repeat([0, 1, 2, 3], [50, 10, 2, 1])
    held = held_out(classes, np.ones(63, bool), 0.2, np.random.default_rng(0))
    assert np.bincount(classes[held], minlength=4).tolist() == [10, 2, 1, 0]


def test_a_tie_a_lucky_lead_or_a_gain_at_the_rare_causes_cost_is_no_win():
    truth = np.repeat([0, 1], [38, 2])

    def wrong_on(rows):
        predicted = np.where(np.isin(np.arange(40), rows), 1 - truth, truth)
        return Marks(predicted, predicted == truth, score(truth, predicted, 2))

    assert wrong_on([]).beats(wrong_on([0, 1]))
    assert not wrong_on([]).beats(wrong_on([]))
    assert not wrong_on([]).beats(wrong_on([0]))
    assert not wrong_on([38, 39]).beats(wrong_on(range(7)))


def test_a_better_model_is_adopted_saved_and_used(county, labels, retaught, tmp_path):
    result, points = retaught
    assert result.adopt_model
    assert {point.series for point in points} == {"训练损失", "验证损失"}
    assert points[-2].y < points[0].y
    save_model(result.model, tmp_path / "本县.gsmodel")
    tables = replace(county.tables, models={MODEL_KIND: load_model(tmp_path / "本县.gsmodel")})
    after = VOLTAGE.execute(tables, VoltageParams(), Progress())
    said = dict(zip(after.table("低电压台区")["台区编号"], after.table("低电压台区")["主要成因"], strict=True))
    tested = result.table("留出台区")
    assert [said[area] for area in tested["台区编号"]] == list(tested["新模型判断"])
    assert "本县.gsmodel" in after.summary[-1]


def test_the_confusion_matrix_and_scores_describe_the_held_out_areas(retaught):
    result, _ = retaught
    tested, matrix = result.table("留出台区"), next(chart for chart in result.charts if getattr(chart, "sheet", ""))
    assert matrix.values.sum() == len(tested) == result.table("各成因得分")["留出样本数"].sum()
    assert matrix.values.trace() == (tested["标注的成因"] == tested["新模型判断"]).sum()
    assert not set(tested["台区编号"]) & set(result.model.info["learnt_areas"])


def test_a_second_round_never_tests_on_what_the_first_learnt(county, labels, retaught):
    first = retaught[0].model
    second = train(county, labels.replace(LOCAL_CUSTOM), model=first, seed=5, epochs=1)
    assert not set(second.table("留出台区")["台区编号"]) & set(first.info["learnt_areas"])


def test_a_worse_model_is_not_adopted(county, labels):
    result = train(county, labels, from_scratch=True, epochs=1, learning_rate=1e-6)
    assert not result.adopt_model and result.model is not None
    assert any("不予采用" in sentence for sentence in result.summary)


def test_training_cancels(county, labels):
    progress = Progress(on_point=lambda _: progress.stop.set())
    with pytest.raises(Cancelled):
        train(county, labels, progress, epochs=5000, patience=0)


def test_the_ablation_and_the_comparisons(county, labels):
    result = train(county, labels, epochs=1, repeats=1, ablation=True, comparison=True, weight_trials=(0.8, 0.9))
    assert list(result.table("消融实验")["模型"]) == ["有辅助任务", "无辅助任务"]
    assert set(result.table("五种模型对比")["模型"]) == {"多任务 BiGRU", "GRU", "LSTM", "BiLSTM", "CNN", "RNN"}
    assert result.table("损失权重对比")["准确率(%)"][1] == result.table("消融实验")["准确率(%)"][0]


def test_loss_weights_sum_to_one():
    settings = TrainParams.checked({"main_weight": "0.8", "auxiliary_shares": "三相不平衡=4"}).settings()
    assert settings.auxiliary_weights == pytest.approx([0.02, 0.02, 0.08, 0.02, 0.02, 0.02, 0.02])
    with pytest.raises(InputError, match="雷击"):
        TrainParams.checked({"auxiliary_shares": "雷击=1"})


def test_the_paper_preset():
    params = TrainParams.checked(VOLTAGE_TRAIN.paper)
    found = params.settings()
    assert (found.layers, found.hidden, found.patch, found.epochs, found.patience) == (4, 128, 1, 500, 0)
    assert (found.learning_rate, found.main_weight, params.test_pct, params.fine_tunes) == (0.001, 0.9, 20, False)
    assert not TrainParams(hidden=Settings.hidden + 1).fine_tunes


def test_the_paper_preset_of_voltage_trains_only_when_there_are_labels(county, labels, monkeypatch):
    params = VoltageParams.checked(VOLTAGE.paper)
    assert "未按论文设置训练" in VOLTAGE.execute(county.tables, params, Progress()).summary[-1]
    monkeypatch.setitem(voltage_run.PAPER_TRAINING, "epochs", 1)
    monkeypatch.setitem(voltage_run.PAPER_TRAINING, "hidden", 4)
    assert len(VOLTAGE.execute(replace(county.tables, labels=labels), params, Progress()).table("模型对比"))


def test_too_few_labels(county, labels):
    strangers = pd.DataFrame({"台区编号": [f"X{n}" for n in range(30)], "主要成因": "线径细"})
    with pytest.raises(InputError, match=r"(?s)样本不足.*42 个台区.*12 个可用.*至少需要 20.*X0.*没有电压曲线"):
        train(county, pd.concat([labels[:12], strangers]))


def test_one_class_only(county, labels):
    with pytest.raises(InputError, match="只有“线径细”一种成因"):
        train(county, labels.assign(主要成因="线径细"))
    with pytest.raises(InputError, match="几乎只有一种成因"):
        train(county, labels.assign(主要成因=["供电半径大"] + ["线径细"] * (len(labels) - 1)))


def test_an_unknown_cause_name(county, labels):
    wrong = labels.copy()
    wrong.iloc[3, 1] = "树障"
    with pytest.raises(InputError, match=f"{wrong.iloc[3, 0]}.*不认识的成因“树障”.*出口电压低、无功补偿不足"):
        train(county, wrong)


def test_a_damaged_model(county, labels, tmp_path):
    path = tmp_path / "模型.gsmodel"
    save_model(shipped_model(), path)
    whole = path.read_bytes()
    for damaged in (whole[: len(whole) // 2], whole[:-1] + bytes([whole[-1] ^ 1]), b""):
        path.write_bytes(damaged)
        with pytest.raises(InputError, match="已损坏"):
            load_model(path)
    hollow = replace(shipped_model(), arrays=dict(list(shipped_model().arrays.items())[1:]))
    for model in (hollow, replace(shipped_model(), info={**shipped_model().info, "learnt_areas": 7})):
        with pytest.raises(InputError, match="已损坏"):
            train(county, labels, model=model)
    with pytest.raises(InputError, match="已损坏"):
        VOLTAGE.execute(replace(county.tables, models={MODEL_KIND: hollow}), VoltageParams(), Progress())


def test_labels_as_staff_type_them():
    frame = pd.DataFrame(
        {"台区编号": list("1234"), "主要成因": [" 配变过载，线径细 ", "", "无法判断", "三相电流不平衡"]}
    )
    found = [(label.area_id, label.main, label.others) for label in read_labels(frame)]
    assert found == [("1", Cause.OVERLOAD, (Cause.TRUNK,)), ("4", Cause.IMBALANCE, ())]


def test_only_the_verified_column_of_an_exported_list_is_a_label(county, tmp_path):
    result = VOLTAGE.execute(county.tables, VoltageParams(), Progress())
    write_workbook(result, tmp_path / "空白.xlsx", Progress())
    blank = replace(load_tables([tmp_path / "空白.xlsx"], Progress()), curves=county.tables.curves)
    assert any("核实成因" in what for what in VOLTAGE_TRAIN.lacks(blank))

    result.table("低电压台区")["核实成因"][1] = "线径细"
    write_workbook(result, tmp_path / "已填.xlsx", Progress())
    (label,) = read_labels(load_tables([tmp_path / "已填.xlsx"], Progress()).labels)
    assert (label.area_id, label.main, label.others) == (result.table("低电压台区")["台区编号"][1], Cause.TRUNK, ())


def test_labels_that_differ_by_day_are_one_area_on_one_side_of_the_split(county, labels):
    days = county.tables.curves[0].clock.days[[0, -1]]
    both = pd.concat([labels.assign(数据日期=days[0]), labels.replace(LOCAL_CUSTOM).assign(数据日期=days[1])])
    lessons = lessons_of(county, both)
    training, tested = split(lessons, set(), 0.3, 0)
    assert len(lessons.labelled) > len(labels)
    assert not set(lessons.area_ids[training]) & set(lessons.area_ids[tested])


def test_contradictory_labels_are_left_out_and_reported(county, labels):
    first = labels[:1]
    other = "线径细" if first.iloc[0, 1] != "线径细" else "供电半径大"
    lessons = lessons_of(county, pd.concat([labels, first.assign(主要成因=other)]))
    assert len(lessons.labelled) == len(labels) - 1
    assert [(problem.place, "矛盾" in problem.message) for problem in lessons.problems] == [(first.iloc[0, 0], True)]


def test_causes_without_labels_get_stand_ins_that_are_never_tested_on(county, labels):
    lessons = lessons_of(county, labels[labels["主要成因"] != "供电半径大"])
    training, tested = split(lessons, set(), 0.3, 0)
    chances = np.eye(len(Cause))[np.full(len(lessons.main), list(Cause).index(Cause.RADIUS))]
    taught, stand_ins = with_stand_ins(lessons, training, chances)
    assert len(stand_ins) and not set(stand_ins) & {*training, *tested}
    assert {list(Cause)[cause] for cause in taught.main[stand_ins]} == {Cause.RADIUS}
