"""The paper's two tables, on request: clustering algorithms and networks, best and mean of many runs."""

import time
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from core.algorithms.cuckoo_kmeans import cuckoo_kmeans, plain_kmeans
from core.analyses.loss.grouping import search_of
from core.analyses.loss.params import ClusteringTrial, LossParams, Method, NetworkTrial
from core.analyses.loss.rivals import train_networks
from core.analyses.loss.sheets import cluster_names
from core.analyses.loss.state import State
from core.charts import BarChart, Bars
from core.problems import refusal
from core.progress import Progress
from core.result import Result
from core.table import Table, columns_of

_SECONDS = "平均用时(s)"
_NETWORKS = {"WNN": Method.WNN, "LMBP": Method.LMBP}


def compare_clustering(result: Result, trial: ClusteringTrial, progress: Progress) -> Result:
    state, params = _clustered(result), result.params(LossParams)
    points, improved = state.points[state.drawn], search_of(params)
    plain = replace(improved, step=(improved.step[0],) * 2, discard=(improved.discard[0],) * 2)
    searches = {"K-means": None, "CS-K-means": plain, "ICS-K-means": improved}
    cases = list(product(range(trial.least_k, trial.most_k + 1), searches))
    rng, rows = np.random.default_rng(params.seed), []
    for done, (k, name) in enumerate(cases):
        search, start, sse = searches[name], time.perf_counter(), []
        for run in range(trial.runs):
            fraction = (done + run / trial.runs) / len(cases)
            part = progress.part(fraction, fraction, f"k = {k}，{name}")
            sse.append((cuckoo_kmeans(points, k, search, rng, part) if search else plain_kmeans(points, k, rng)).sse)
        rows.append((k, name, min(sse), np.mean(sse), max(sse), (time.perf_counter() - start) / trial.runs))
    frame = pd.DataFrame(rows, columns=["聚类数", "算法", "最优值", "平均值", "最差值", _SECONDS])
    means = frame.pivot_table("平均值", "聚类数", "算法")
    gains = 100 * (1 - means.rdiv(means["ICS-K-means"], axis=0)).mean()
    summary = (
        f"在 {len(points)} 个台区上，每种算法各运行 {trial.runs} 次；数值是加权误差平方和，越小越好。",
        "ICS-K-means 的平均值"
        + "，".join(
            f"比 {name} {'低' if gains[name] >= 0 else '高'} {abs(gains[name]):.2f}%" for name in list(searches)[:2]
        )
        + "。",
    )
    chart = BarChart(
        title="加权误差平方和的平均值",
        headline=True,
        categories=tuple(f"k = {k}" for k in means.index),
        value_label="加权误差平方和",
        bars=tuple(Bars(name, means[name].to_numpy()) for name in searches),
    )
    note = "K-means 每次只用一组随机初始中心；CS-K-means 的步长和淘汰概率保持起始值不变。"
    table = Table("聚类算法对比", columns_of(frame, decimals={_SECONDS: 4}), note=note)
    return Result(table.name, summary, tables=(table,), charts=(chart,))


def compare_networks(result: Result, trial: NetworkTrial, progress: Progress) -> Result:
    state, params = _clustered(result), result.params(LossParams)
    rng, rows = np.random.default_rng(params.seed), []
    labels, x, rate_pct = state.labels[state.drawn], state.scaled[state.drawn], state.rate_pct[state.drawn]
    clusters, tested = np.unique(labels), np.zeros(len(labels), bool)
    for cluster in clusters:
        members = rng.permutation(np.flatnonzero(labels == cluster))
        tested[members[: max(1, round(len(members) * trial.test_pct / 100))]] = True
    cases = list(product(zip(clusters, cluster_names(clusters), strict=True), _NETWORKS))
    for done, ((cluster, title), name) in enumerate(cases):
        part = progress.part(done / len(cases), (done + 1) / len(cases), f"{title}，{name}")
        own, test = (labels == cluster) & ~tested, (labels == cluster) & tested
        pooled = own.sum() < params.network.least_cluster
        train, start = ~tested if pooled else own, time.perf_counter()
        networks = train_networks(_NETWORKS[name], x[train], rate_pct[train], params.network, trial.runs, rng, part)
        seconds = (time.perf_counter() - start) / trial.runs
        errors = np.sqrt(np.mean((networks.predict(x[test]) - rate_pct[test]) ** 2, axis=1))
        remark = "本类台区太少，用全体台区训练" if pooled else ""
        rows.append((title, name, train.sum(), test.sum(), errors.min(), errors.mean(), seconds, remark))
    best, mean = "均方根误差最优值(百分点)", "均方根误差平均值(百分点)"
    frame = pd.DataFrame(rows, columns=["类别", "网络", "训练台区数", "测试台区数", best, mean, _SECONDS, "说明"])
    means = frame.pivot_table(mean, "类别", "网络")
    summary = (
        f"每类留出 {trial.test_pct:g}% 的台区作测试，两种网络各从 {trial.runs} 组随机初值训练。",
        f"{len(means)} 类台区中，小波网络（WNN）的平均误差在 {(means['WNN'] < means['LMBP']).sum()} 类上小于 LMBP。",
    )
    chart = BarChart(
        title="测试台区上均方根误差的平均值",
        headline=True,
        categories=tuple(means.index),
        value_label="均方根误差(百分点)",
        bars=tuple(Bars(name, means[name].to_numpy()) for name in _NETWORKS),
    )
    note = "最优值是看过测试结果后挑出来的，实际使用时应以平均值为准。"
    table = Table("神经网络对比", columns_of(frame, decimals={best: 3, mean: 3, _SECONDS: 4}), note=note)
    return Result(table.name, summary, tables=(table,), charts=(chart,))


def _clustered(result: Result) -> State:
    state = State.of(result)
    if not len(state.drawn):
        raise refusal("样本不足：本次分析没有聚类，无法对比", "请导入更多台区和影响因子后重新分析")
    return state
