"""Holds HTTP replies against api/openapi.yaml."""

import functools
import re
from pathlib import Path

import yaml
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

PATH = Path(__file__).resolve().parents[1] / "api" / "openapi.yaml"
LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
DOCUMENT = yaml.load(PATH.read_text(encoding="utf-8"), LOADER)
PROBLEM = {
    "content": {"application/problem+json": {"schema": {"$ref": "#/components/schemas/Problem"}}}
}


def closed(node):
    """A copy in which objects may not grow, so that a member the contract omits is an error."""
    if isinstance(node, list):
        return [closed(item) for item in node]
    if not isinstance(node, dict):
        return node
    copy = {key: closed(value) for key, value in node.items()}
    if copy.get("type") == "object":
        copy.setdefault("additionalProperties", False)
    return copy


@functools.cache
def closed_components():
    return closed(DOCUMENT["components"])


def check_value(value, schema):
    validator = Draft202012Validator({**schema, "components": closed_components()})
    error = best_match(validator.iter_errors(value))
    assert error is None, f"against the contract, at {error.json_path}: {error.message[:500]}"


def promised(method, path, status):
    path = re.sub(r"^(/v1/graphs|/page)/[^/]+$", r"\1/{name}", path)
    operation = DOCUMENT["paths"].get(path, {}).get(method.lower())
    if operation is None:
        assert status == (405 if path in DOCUMENT["paths"] else 404)
        return PROBLEM
    assert str(status) in operation["responses"], f"{method} {path} does not list {status}"
    response = operation["responses"][str(status)]
    if "$ref" in response:
        return DOCUMENT["components"]["responses"][response["$ref"].rsplit("/", 1)[1]]
    return response


def check_reply(method, path, reply):
    response = promised(method, path.partition("?")[0], reply.status)
    for name in response.get("headers", {}):
        assert name in reply.headers, f"{name} is missing"
    media_type = reply.headers.get_content_type()
    assert media_type in response["content"]
    value = reply.json if media_type.endswith("json") else reply.text
    if media_type.endswith("yaml"):
        value = yaml.load(value, LOADER)
    check_value(value, response["content"][media_type]["schema"])
    if reply.status >= 400:
        assert reply.json["status"] == reply.status
        assert reply.json["type"] == "urn:ergo:problem:" + reply.json["code"]
