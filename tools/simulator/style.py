"""What the 台区 of one county have in common. Counties differ widely, so that a model cannot learn one's habits."""

from dataclasses import dataclass

from numpy.random import Generator

from core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Style:
    household_kw: float  # the usual mean load of a household
    load_spread: float  # log-normal sigma of that between sound 台区
    size_spread: float  # and between the households of one 台区
    habit_shares: Floats  # of households.HABITS
    spikiness: float  # the share of energy that comes in appliance-sized bursts
    three_phase_share: float
    pv_share: float  # of 台区
    source_v: float  # a sound no-load voltage
    source_dip_v: float  # how far the 10 kV side sags at the county's peak
    power_factor: float
    radius_m: tuple[float, float]  # the range of sound radii
    trunks_mm2: tuple[int, ...]  # sound trunks
    lateral_mm2: int | None  # None: laterals are of the trunk's conductor
    reactance_ohm_km: float  # about 0.08 for cable, 0.35 for bare overhead wire
    neutral_ratio: float  # the neutral's resistance over a phase's
    customers_per_outlet: float  # how many households one outgoing line serves
    yyn_share: float  # Yyn0 transformers, whose zero-sequence impedance is several times a Dyn11's
    meter_noise_v: float
    missing_share: float  # of readings
    monitored: int  # customers with voltage curves in a 台区
    monitors_ends: bool  # they were chosen at the ends of lines, not at random


def draw_style(rng: Generator) -> Style:
    return Style(
        household_kw=rng.uniform(0.3, 0.8),
        load_spread=rng.uniform(0.05, 0.25),
        size_spread=rng.uniform(0.3, 0.9),
        habit_shares=rng.dirichlet([3.0, 1.0, 1.2, 1.0, 0.6]),
        spikiness=rng.uniform(0.15, 0.6),
        three_phase_share=rng.uniform(0.0, 0.2),
        pv_share=rng.uniform(0.1, 0.4),
        source_v=rng.uniform(228.0, 232.0),
        source_dip_v=rng.uniform(0.5, 4.0),
        power_factor=rng.uniform(0.935, 0.965),
        radius_m=(rng.uniform(120, 280), rng.uniform(400, 500)),
        trunks_mm2=[(70, 95, 120), (70, 95, 120, 150), (95, 120, 150, 185), (70, 120)][rng.integers(4)],
        lateral_mm2=[None, 35, 50, 70][rng.integers(4)],
        reactance_ohm_km=rng.uniform(0.08, 0.38),
        neutral_ratio=[1.0, 1.0, 1.0, 1.4, 1.9][rng.integers(5)],
        customers_per_outlet=rng.uniform(35, 110),
        yyn_share=[0.0, 0.0, 0.1, 0.3][rng.integers(4)],
        meter_noise_v=rng.uniform(0.1, 0.6),
        missing_share=rng.uniform(0.0, 0.015),
        monitored=[2, 3, 3, 3, 4, 6][rng.integers(6)],
        monitors_ends=rng.random() < 0.8,
    )
