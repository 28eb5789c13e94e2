import numpy as np
import pytest

from core.model import Model, load_model, save_model
from core.problems import InputError
from tests.demo import DEMO


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "模型.gsmodel"
    save_model(Model("other", 3, {"w": np.arange(6.0).reshape(2, 3).T}, {"因素": ["甲"]}), path)
    return path


def test_a_model_reopens_whole(path):
    model = load_model(path)
    assert (model.kind, model.version, model.info, model.name) == ("other", 3, {"因素": ["甲"]}, path.name)
    assert model.arrays["w"].tolist() == [[0, 3], [1, 4], [2, 5]]


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-9], lambda data: data[:-1] + b"\x00"])
def test_damage_is_noticed(path, damage):
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match="已损坏"):
        load_model(path)


def test_another_analysis_refuses_it(path):
    with pytest.raises(InputError, match="不是“演示”使用的模型"):
        DEMO.open_model(path)
