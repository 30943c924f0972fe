import pytest

DATABASES = ["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)]


def pytest_generate_tests(metafunc):
    """Every test of the store that takes a database runs on both."""
    if "location" in metafunc.fixturenames:
        metafunc.parametrize("location", DATABASES, indirect=True)
