import pytest

from tools.simulator.county import Plan, simulate_county


@pytest.fixture(scope="session")
def county():
    return simulate_county(11, Plan(areas=120, days=2, curve_days=2, defect_share=0.9, energy_areas=0))
