from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The public sample data, which is kept beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("the sample data in ../shared is absent")
    return SHARED
