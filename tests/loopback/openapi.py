"""Checks requests against GitHub's published OpenAPI description."""

import json
import os
import re
import subprocess
import tarfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote

from filelock import FileLock
from jsonschema import Draft4Validator
from platformdirs import user_cache_path

from bot.tools import installed

PACKAGE = "@octokit/openapi"
VERSION = "24.0.0"
NODE_VERSION = "24.16.0"


@dataclass(frozen=True)
class Operation:
    id: str
    method: str
    path: str
    parameters: list[dict]
    body: dict | None

    def match(self, method: str, path: str) -> dict[str, str] | None:
        """The path's parameters, if this is a request for the operation."""
        match = re.fullmatch(re.sub(r"\{(\w+)}", r"(?P<\1>[^/]+)", self.path), path)
        if method != self.method or match is None:
            return None
        return {name: unquote(value) for name, value in match.groupdict().items()}

    def problems(self, parameters: dict[str, str], body: object) -> list[str]:
        """How a request departs from the description. GitHub ignores unknown names; here they count."""
        schemas = {parameter["name"]: parameter["schema"] for parameter in self.parameters}
        integers = {name for name, schema in schemas.items() if schema.get("type") == "integer"}
        typed = {
            name: int(text) if name in integers and text.isdecimal() else text
            for name, text in parameters.items()
        }
        required = [parameter["name"] for parameter in self.parameters if parameter.get("required")]
        problems = _problems({"properties": schemas, "required": required}, typed)
        if self.body is None:
            return problems if body is None else [*problems, "the operation takes no body"]
        if body is not None or self.body.get("required"):
            problems += _problems(self.body["content"]["application/json"]["schema"], body)
        return problems


def _problems(schema: dict, value: object) -> list[str]:
    validator = Draft4Validator({"additionalProperties": False, **schema})
    return [f"{error.json_path}: {error.message[-200:]}" for error in validator.iter_errors(value)]


@cache
def operations(ids: frozenset[str]) -> list[Operation]:
    extract = user_cache_path("cozybot") / "tests" / f"github-operations-{VERSION}.json"
    extract.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{extract}.lock"):
        known = json.loads(extract.read_text()) if extract.exists() else {}
        if not ids <= known.keys():
            known = _cut_down(_download(), ids | known.keys())
            partial = extract.with_suffix(".partial")
            partial.write_text(json.dumps(known))
            partial.replace(extract)
    return [Operation(name, **known[name]) for name in sorted(ids)]


def _download() -> dict:
    node = installed("nodejs", NODE_VERSION)
    with TemporaryDirectory() as folder:
        subprocess.run(
            [node / "npm", "pack", "--ignore-scripts", "--loglevel=error", f"{PACKAGE}@{VERSION}"],
            cwd=folder,
            env={**os.environ, "PATH": f"{node}{os.pathsep}{os.environ['PATH']}"},
            stdout=subprocess.DEVNULL,
            check=True,
        )
        with tarfile.open(next(Path(folder).glob("*.tgz")), "r|gz") as archive:
            member = next(each for each in archive if each.name == "package/generated/api.github.com.json")
            return json.load(archive.extractfile(member))


def _cut_down(description: dict, ids: frozenset[str]) -> dict:
    def resolved(node):
        if isinstance(node, list):
            return [resolved(item) for item in node]
        if not isinstance(node, dict):
            return node
        if "$ref" in node:
            _, _, kind, name = node["$ref"].split("/")
            return resolved(description["components"][kind][name])
        return {key: resolved(value) for key, value in node.items() if key != "examples"}

    return {
        operation["operationId"]: {
            "method": method.upper(),
            "path": path,
            "parameters": resolved(operation.get("parameters", [])),
            "body": resolved(operation.get("requestBody")),
        }
        for path, methods in description["paths"].items()
        for method, operation in methods.items()
        if operation["operationId"] in ids
    }
