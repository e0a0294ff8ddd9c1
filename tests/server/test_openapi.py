"""Generated requests against a real server: each reply fits the schema, and none is a failure of ours."""

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from redraft.server.operations import OPERATIONS
from tests.support.team import Team

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    root = tmp_path_factory.mktemp("openapi")
    with Team(root, str(root / "store.db")) as running:
        running.unit = running.add_prices()
        yield running


@pytest.fixture(scope="module")
def schema(team):
    url = f"{team.servers[0].url}/openapi.json"
    return schemathesis.openapi.from_url(url, headers=authorization(team))


def authorization(team):
    return {"Authorization": f"Bearer {team.tokens['owner']}"}


@pytest.mark.parametrize("path", [path for name, each in OPERATIONS.items() if name != "demo" for path in each.paths])
@settings(max_examples=5, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
@given(data=st.data())
def test_replies_fit_the_schema(team, schema, path, data):
    case = data.draw(schema[path]["POST"].as_strategy())
    # Made-up names would only ever reach `not-found`.
    real = {"unit": lambda: team.unit, "worktree": lambda: team.draft(team.unit)}
    case.path_parameters = {name: real[name]() for name in case.path_parameters or ()}
    case.call_and_validate(base_url=team.servers[0].url, headers=authorization(team), checks=CHECKS)
