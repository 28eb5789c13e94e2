"""Who suffers low voltage, why, and the cheapest remedy."""

from core import columns
from core.analyses.voltage import summary
from core.analyses.voltage.cases import low_cases
from core.analyses.voltage.causes.diagnose import diagnose
from core.analyses.voltage.causes.norms import norms_of
from core.analyses.voltage.diagnosis import MODEL_KIND
from core.analyses.voltage.learning.run import run as train
from core.analyses.voltage.monitor import monitor
from core.analyses.voltage.params import PAPER_TRAINING, TrainParams, VoltageParams
from core.analyses.voltage.quality import problems_of
from core.analyses.voltage.remedies import plan_remedies, weak_feeders
from core.analyses.voltage.sheets import causes, events, loading, names, overview
from core.analyses.voltage.sheets.unmonitored import unmonitored
from core.analyses.voltage.status import status_of
from core.analyses.voltage.views import panorama
from core.progress import Progress
from core.result import Result
from core.tables import Tables


def run(tables: Tables, params: VoltageParams, progress: Progress) -> Result:
    model, learnt = tables.models.get(MODEL_KIND), None
    if params.paper_training and tables.labels is not None:
        training = TrainParams(**PAPER_TRAINING, voltage=params, seed=params.seed)
        learnt = train(tables, training, progress.part(0.0, 0.9))
        model, progress = learnt.model, progress.part(0.9, 1.0)

    survey = monitor(tables, params, progress.part(0.0, 0.35))
    status, meters = status_of(survey), survey.meters

    norms = norms_of(survey)
    cases = low_cases(survey, progress.part(0.35, 0.8, "分析低电压成因"))
    found = diagnose(cases, norms, params, params.method, model, progress.part(0.8, 0.9, "分析低电压成因"))
    diagnoses = dict(zip(survey.low_rows.tolist(), found, strict=True))

    progress(0.9, "拟定治理措施")
    plans = plan_remedies(status, diagnoses, norms)
    cause_columns = causes.cause_columns(status, diagnoses, plans)
    main_causes = cause_columns[columns.MAIN_CAUSE]

    progress(0.94, "整理结果")
    areas = overview.overview(status, main_causes)
    charts = (*panorama.county_charts(areas), *panorama.heat_maps(status))
    progress(0.97, "整理结果")
    sheets = (
        events.low_areas(status, cause_columns),
        events.low_customers(status, main_causes),
        causes.remedies(status, diagnoses, plans),
        events.high_areas(status),
        overview.compliance(status),
        loading.heavy(status),
        loading.imbalance(status),
        unmonitored(status),
        overview.by_station(areas),
        overview.by_feeder(areas),
        areas,
        overview.overlaps(status),
        causes.evidence(status, diagnoses),
        causes.drops(status, diagnoses),
        events.high_customers(status),
        loading.phase_overload(status),
        loading.reverse_heavy(status),
    )
    return Result(
        title="低电压监测",
        summary=(
            *summary.sentences(status, areas, weak_feeders(status, diagnoses)),
            *(summary.provenance(params, model, learnt) if diagnoses else ()),
        ),
        figures=summary.figures(status),
        tables=(*sheets, *(learnt.tables if learnt else ())),
        charts=charts,
        problems=tuple(problems_of(status)),
        state={
            "days": meters.days,
            names.JUDGED_OUTLETS: meters.ids[status.watch.judged & ~meters.is_customer],
            names.JUDGED_CUSTOMERS: meters.ids[status.watch.judged & meters.is_customer],
        },
    )
