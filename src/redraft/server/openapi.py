"""OpenAPI, generated from the table of operations."""

import re
from collections.abc import Sequence
from typing import Any

import msgspec

from redraft.core.errors import STATUS_BY_CODE
from redraft.core.version import __version__
from redraft.server.table import Operation

_REFERENCE = "#/components/schemas/{name}"


class Problem(msgspec.Struct):
    """`message` names the cause, and `hint` the next step."""

    code: str
    message: str
    hint: str


class Failure(msgspec.Struct):
    error: Problem


def document(operations: Sequence[Operation]) -> dict[str, Any]:
    types = [Failure, *(type for each in operations for type in (each.request, each.reply))]
    (failure, *schemas), components = msgspec.json.schema_components(types, ref_template=_REFERENCE)
    failures = {
        str(status): _content(", ".join(code for code, each in STATUS_BY_CODE.items() if each == status), failure)
        for status in sorted(set(STATUS_BY_CODE.values()))
    }
    paths: dict[str, Any] = {}
    for operation, request, reply in zip(operations, schemas[::2], schemas[1::2], strict=True):
        fields = components[request["$ref"].rpartition("/")[2]]
        responses = {"200": _content("The reply", reply), **failures}
        paths |= {
            path: {"post": _route(operation, path, fields) | {"responses": responses}} for path in operation.paths
        }
    return {
        "openapi": "3.1.0",
        "info": {"title": "Redraft", "version": __version__},
        "paths": paths,
        "security": [{"token": []}],
        "components": {"schemas": components, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }


def _route(operation: Operation, path: str, fields: dict[str, Any]) -> dict[str, Any]:
    names = re.findall(r"{(\w+)}", path)
    on_trunk = path.startswith("/api/trunk/")
    in_path = {*names, *(["worktree"] if on_trunk else [])}
    body = fields | {
        "properties": {name: each for name, each in fields["properties"].items() if name not in in_path},
        "required": [name for name in fields["required"] if name not in in_path],
    }
    name_schema = {"type": "string", "minLength": 1, "description": "An id or a name"}
    return {
        "operationId": operation.name + ("-on-trunk" if on_trunk else ""),
        "summary": operation.doc,
        "description": f"Needs at least the {operation.role} role.",
        "parameters": [{"name": name, "in": "path", "required": True, "schema": name_schema} for name in names],
        "requestBody": _content("The request", body) | {"required": bool(body["required"])},
    }


def _content(description: str, schema: dict[str, Any]) -> dict[str, Any]:
    return {"description": description, "content": {"application/json": {"schema": schema}}}
