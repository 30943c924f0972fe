import pytest

from tests.support.model_stand_in import ModelStandIn


@pytest.fixture
def model():
    with ModelStandIn() as stand_in:
        yield stand_in
