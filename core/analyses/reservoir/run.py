"""Check the plant, learn the policies on the early years, choose one, and test them all on the last years."""

from core.analyses.reservoir import sheets, summary, views
from core.analyses.reservoir.inputs.checks import check_site, start_storage
from core.analyses.reservoir.inputs.site import read_site
from core.analyses.reservoir.params import ReservoirParams, Scheme
from core.analyses.reservoir.playbook import POLICIES, SCHEMES, learn
from core.analyses.reservoir.state import state_of
from core.analyses.reservoir.study import Study
from core.analyses.reservoir.trials import split_years, try_out, validate
from core.progress import Progress
from core.result import Result
from core.tables import Tables


def run(tables: Tables, params: ReservoirParams, progress: Progress) -> Result:
    progress(0.0, "检查水库资料")
    site, remarks = read_site(tables.reservoir)
    split = split_years(len(site.inflow_m3s), params)
    start_m3 = start_storage(site.plant, params.start_level_m)
    warnings = check_site(site, start_m3)
    training, test = site.inflow_m3s[: split.training], site.inflow_m3s[split.training :]

    regrets_kwh = validate(site, training, start_m3, params, progress.part(0.05, 0.6, "验证各方案"))
    recommended = POLICIES[regrets_kwh.argmin()] if params.recommend is Scheme.AUTO else params.recommend
    playbook = learn(site, training, start_m3, params, progress.part(0.6, 0.72, "制定调度规则"))
    trial = try_out(playbook, test, start_m3, params, progress.part(0.72, 0.9, "模拟检验期"))
    study = Study(
        first_year=site.first_year,
        inflow_m3s=site.inflow_m3s,
        split=split,
        playbook=playbook,
        chart_is_given=site.chart is not None,
        regrets_kwh=regrets_kwh,
        recommended=SCHEMES.index(recommended),
        trial=trial,
    )

    problems = (*remarks, *warnings, *summary.doubts(study))
    return Result(
        title="水库调度规则",
        summary=summary.sentences(study, site.title, params, problems),
        figures=summary.figures(study),
        tables=(
            sheets.comparison(study),
            sheets.level_table(study),
            sheets.rules(study),
            sheets.dispatch_chart(study),
            sheets.process(study, progress.part(0.9, 1.0, "整理结果")),
            sheets.yearly_energy(study),
        ),
        charts=(
            *views.overview(study),
            *views.level_matrices(study),
            *views.rule_matrices(study),
            views.dispatch_chart(study),
            *(chart for row, name in enumerate(SCHEMES) for chart in views.processes(study, [row], f"{name}过程")),
        ),
        problems=problems,
        state=state_of(study),
    )
