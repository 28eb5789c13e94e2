import pytest

from core.catalog import ANALYSES
from gui.forms import Form
from tests.demo import DEMO, DemoParams

RECORDS = [DEMO, *ANALYSES, *(action for analysis in ANALYSES for action in analysis.actions)]


@pytest.fixture
def tab(demo):
    demo.tabs.setCurrentWidget(demo.params)
    return demo.params


@pytest.mark.parametrize("record", RECORDS, ids=lambda record: record.key)
def test_every_form_gives_back_what_it_was_shown(qapp, record):
    form = Form(record.params)
    assert form.changes() == {}
    paper = {name: value for name, value in getattr(record, "paper", {}).items() if name in form.editors}
    form.show_values(paper)
    assert form.checked() == record.params.checked(paper)


def test_typing_sets_the_parameters_and_they_are_remembered(user, demo, tab):
    editors = tab.form.editors
    editors["limit_pct"].selectAll()
    user.qtbot.keyClicks(editors["limit_pct"], "7.5")
    assert not editors["count"].isVisible()
    user.click(tab.form.more)
    user.qtbot.keyClicks(editors["count"], "3")
    demo.close()
    assert user.open([DEMO]).session.profile.params(DEMO) == DemoParams(limit_pct=7.5, count=3)


def test_a_wrong_value_is_explained_and_stops_the_run(user, demo, tab):
    tab.form.editors["limit_pct"].setText("120")
    assert "不大于 100" in tab.form.error.text()
    demo.run("demo")
    user.wait()
    assert "不大于 100" in user.read_message()
    assert not demo.session.outcomes


def test_paper_settings_defaults_and_profiles(user, demo, tab, tmp_path):
    user.click(tab.paper)
    user.choose(tmp_path / "方案.json")
    tab.save()
    user.click(tab.defaults)
    assert demo.session.profile.params(DEMO) == DemoParams()
    tab.load()
    assert tab.form.editors["limit_pct"].text() == "5"
    assert demo.session.profile.params(DEMO) == DemoParams(limit_pct=5)
