"""Settings for every test: property tests are seeded, and CI may skip nothing."""

import os

import pytest
from hypothesis import settings

from tests.support.postgres import Cluster
from tests.support.workspace import Workspace

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("REDRAFT_FORBID_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Skips are forbidden here: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def workspace(tmp_path_factory):
    """One server for all tests, each of which makes its own Units and Worktrees in it."""
    with Workspace(tmp_path_factory.mktemp("shared")) as shared:
        yield shared


@pytest.fixture
def fresh_workspace(tmp_path):
    with Workspace(tmp_path) as fresh:
        yield fresh


@pytest.fixture(scope="session")
def cluster():
    with Cluster() as running:
        yield running


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    """The address of an empty store of each kind."""
    return str(tmp_path / "store.db") if request.param == "sqlite" else request.getfixturevalue("cluster").database()
