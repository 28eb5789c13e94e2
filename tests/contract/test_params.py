import json
from dataclasses import replace
from typing import Annotated

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.params import Params, Setting
from core.problems import InputError
from core.profile import Profile, load_profile, save_profile
from tests.demo import DEMO, DemoParams, Ending


class Outer(Params):
    demo: Annotated[DemoParams, Setting("演示")] = DemoParams()


def test_values_are_read_as_staff_type_them():
    typed = {
        "limit_pct": "１２。５%",
        "adopt": "是",
        "count": "自动",
        "steps": "1，2.5、3",
        "bands": "A相电压(V)＝0.5；温度=1",
    }
    expected = DemoParams(limit_pct=12.5, adopt=True, steps=(1, 2.5, 3), bands={"A相电压(V)": 0.5, "温度": 1})
    assert DemoParams.checked(typed) == expected


def test_every_bad_value_is_named_in_chinese():
    with pytest.raises(InputError) as caught:
        DemoParams.checked({"limit_pct": "nan", "ending": "别的", "bands": "0.5", "limit": "1"})
    lines = str(caught.value).split("\n")
    assert lines[0] == "参数“阈值”（limit_pct）：不能取“nan”。应为大于 0 且不大于 100 的数。"
    assert "完成、不停、拒绝、出错 之一" in lines[1]
    assert "名称=数值" in lines[2]
    assert lines[3].startswith("没有名为“limit”的参数")


def test_a_rule_across_parameters_speaks_for_itself():
    for params, values in ((DemoParams, {"count": "11"}), (Outer, {"demo": {"count": "11"}})):
        with pytest.raises(InputError, match="个数不能大于阈值"):
            params.checked(values)


@given(
    st.builds(
        DemoParams,
        limit_pct=st.integers(1000, 10_000).map(lambda hundredths: hundredths / 100),
        ending=st.sampled_from(Ending),
        adopt=st.booleans(),
        count=st.none() | st.integers(1, 10),
        steps=st.lists(st.integers(-9, 9).map(float)).map(tuple),
        bands=st.dictionaries(st.sampled_from(["温度(℃)", "a=b"]), st.just(0.25)),
    )
)
def test_shown_values_read_back(params):
    assert DemoParams.checked({name: text for _, name, text in params.rows()}) == params


def test_later_values_win_and_groups_take_their_analysis_values():
    profile = Profile({"demo": {"limit_pct": 20, "count": 2}})
    assert profile.params(DEMO, DEMO.paper, {"count": "3"}) == DemoParams(limit_pct=5, count=3)
    outer = replace(DEMO, key="outer", params=Outer)
    assert profile.params(outer, {"demo": {"count": "4"}}).demo == DemoParams(limit_pct=20, count=4)


def test_a_profile_reopens_even_after_notepad(tmp_path):
    path, profile = tmp_path / "方案.json", Profile({"demo": {"target": "温度"}})
    save_profile(profile, path)
    assert json.loads(path.read_bytes())["format"] == 1
    path.write_text(path.read_text("utf-8"), "utf-8-sig")
    assert load_profile(path) == profile


@pytest.mark.parametrize(
    ("text", "cause"), [("{", "已损坏"), ("[]", "已损坏"), ('{"format": 2, "analyses": {}}', "更新版本")]
)
def test_an_unreadable_profile_says_why(tmp_path, text, cause):
    (tmp_path / "p.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_profile(tmp_path / "p.json")
