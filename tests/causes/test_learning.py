import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import f1_score

from core.algorithms.multitask.settings import Settings
from core.analyses.voltage.causes.diagnose import probabilities
from core.analyses.voltage.causes.learning import fit, shipped_model
from core.analyses.voltage.diagnosis import Method
from core.model import load_model, save_model
from core.problems import InputError
from core.progress import Progress
from tools.benchmarks.voltage_causes import named_causes, reference
from tools.simulator.county import Plan, simulate_county
from tools.simulator.lessons import join, lessons_of

PLAN = Plan(areas=40, days=2, defect_share=1.0, energy_areas=0)


@pytest.fixture(scope="module")
def lessons():
    counties = {seed: simulate_county(seed, PLAN) for seed in (31, 32, 33, 34)}
    return join([lessons_of(county.tables, county.key, seed) for seed, county in counties.items()])


@pytest.mark.parametrize("method", list(Method))
def test_the_shipped_model_names_the_causes_in_unseen_counties(lessons, method):
    """This also fails if the features change and the weights are not retrained."""
    assert np.mean(probabilities(lessons.examples, None, method).argmax(axis=1) == lessons.main) > 0.87


def test_the_reference_county(shared):
    lessons = reference()
    named = named_causes(lessons, probabilities(lessons.examples, None, Method.BOTH))
    assert len(named) == 210
    assert np.mean(named == lessons.main) >= 0.93
    assert f1_score(lessons.main, named, labels=range(7), average="macro") >= 0.9


def test_field_labels_can_overrule_the_evidence_and_the_model_reopens(lessons, tmp_path):
    main = np.where(lessons.main == 0, 5, lessons.main)
    settings = Settings(epochs=25, patience=0, batch_size=32)
    tuned = fit(lessons.examples, main, lessons.holds * np.nan, settings, shipped_model(), lambda *_: None, Progress())
    save_model(tuned, tmp_path / "tuned.gsmodel")
    chances = probabilities(lessons.examples, load_model(tmp_path / "tuned.gsmodel"), Method.BOTH)
    assert np.array_equal(chances, probabilities(lessons.examples, tuned, Method.BOTH))
    assert np.mean(chances.argmax(axis=1)[lessons.main == 0] == 5) > 0.8


def reshaped(model, **changes):
    return replace(model, info={"shape": {**model.info["shape"], **changes}})


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda model: replace(model, kind="loss"), "不是低电压成因模型"),
        (lambda model: replace(model, version=99), "版本"),
        (lambda model: replace(model, info={}), "已损坏"),
        (lambda model: reshaped(model, hidden=33), "已损坏"),
        (lambda model: reshaped(model, layers=10**9), "已损坏"),
        (lambda model: reshaped(model, patch="8"), "已损坏"),
        (lambda model: reshaped(model, architecture="Transformer"), "已损坏"),
        (lambda model: replace(model, arrays=dict(list(model.arrays.items())[1:])), "已损坏"),
        (lambda model: replace(model, arrays={name: array * np.nan for name, array in model.arrays.items()}), "已损坏"),
    ],
)
def test_an_unusable_model_is_refused_by_name(lessons, spoil, words):
    with pytest.raises(InputError, match=f"mine.gsmodel.*{words}"):
        probabilities(lessons.examples, replace(spoil(shipped_model()), name="mine.gsmodel"), Method.BOTH)


def test_torch_stays_unloaded_without_low_areas():
    script = """
import sys
from core.analyses.voltage.causes.diagnose import Limits, Method, Norms, diagnose
assert diagnose([], Norms(350, 95), Limits(), Method.BOTH, None) == [] and "torch" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
