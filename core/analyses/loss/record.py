"""The record of `loss`."""

from core.analyses.loss.names import MODEL_KIND, PAPER_FACTORS, SALES, SUPPLY, TITLE
from core.analyses.loss.params import ClusteringTrial, LossParams, Method, NetworkTrial, Validation
from core.analysis import Action, Analysis, Need
from core.keys import Key
from core.progress import Progress
from core.result import Result
from core.tables import Tables


def _has_areas(tables: Tables) -> bool:
    """A saved model can estimate from the ledger alone."""
    return tables.loss is not None or (tables.ledger is not None and MODEL_KIND in tables.models)


def _run(tables: Tables, params: LossParams, progress: Progress) -> Result:
    from core.analyses.loss.run import run

    return run(tables, params, progress)


def _detail(_tables: Tables, result: Result, key: Key) -> Result:
    from core.analyses.loss.detail import detail

    return detail(result, key)


def _compare_clustering(_tables: Tables, result: Result, trial: ClusteringTrial, progress: Progress) -> Result:
    from core.analyses.loss.comparisons import compare_clustering

    return compare_clustering(result, trial, progress)


def _compare_networks(_tables: Tables, result: Result, trial: NetworkTrial, progress: Progress) -> Result:
    from core.analyses.loss.comparisons import compare_networks

    return compare_networks(result, trial, progress)


LOSS = Analysis(
    key="loss",
    title=TITLE,
    description="算出每个台区该损多少、多损了多少，分清要现场核查的和要改造的，并按供电所、线路汇总。",
    needs=(Need("台区线损表（含台区编号、供电量、售电量）", _has_areas),),
    params=LossParams,
    run=_run,
    samples=("county",),
    paper={
        "factors": tuple(name for name in PAPER_FACTORS if name not in (SUPPLY, SALES)),
        "redundant_mic": 1.0,
        "clusters": 3,
        "method": Method.WNN,
        "robust": False,
        "use_curves": False,
        "validation": Validation.HOLDOUT,
        "folds": 5,
    },
    detail=_detail,
    actions=(
        Action(
            "clustering",
            "聚类算法对比",
            "K-means、CS-K-means 和 ICS-K-means 各运行多次，比较最优值、平均值和用时。",
            ClusteringTrial,
            _compare_clustering,
        ),
        Action(
            "networks",
            "神经网络对比",
            "在每类台区上把小波网络和 LMBP 各训练多次，比较误差的最优值、平均值和用时。",
            NetworkTrial,
            _compare_networks,
        ),
    ),
    model_kinds=(MODEL_KIND,),
)
