import os

import pytest


@pytest.fixture
def seed():
    """The seed of every statistical check. Set KB_SEED to try another."""
    return int(os.environ.get("KB_SEED", "838"))
