"""Picks the profile that fits a repository, and lays its `.cozybot.yaml` over it."""

import re
from difflib import get_close_matches
from functools import cache, reduce
from importlib.resources import files
from typing import Any

import msgspec

from bot.errors import CozybotError
from bot.git.tree import Tree
from bot.pointers import yaml_line
from bot.yaml11 import YamlError, documents, load_values, merge
from rules.model.api import Api, ApiSet
from rules.model.location import Pointer, dotted
from rules.model.profile import Profile

CONFIG_FILE = ".cozybot.yaml"
SHIPPED = ("cozystack",)


def load_profile(base: Tree, *others: Tree) -> Profile:
    """The configuration is the base's alone, so that a pull request cannot switch off its own review."""
    shipped = [_shipped(name) for name in SHIPPED]
    fitting = (each for each in shipped for tree in (base, *others) if tree.is_folder(each["rootChart"]))
    return configured(next(fitting, {}), base.read(CONFIG_FILE) if base.is_file(CONFIG_FILE) else b"")


def _shipped(name: str) -> dict[str, Any]:
    return reduce(
        merge, (load_values(file.read_bytes()) for file in files(__name__).joinpath(name).iterdir())
    )


def configured(defaults: dict[str, Any], config: bytes) -> Profile:
    try:
        for pointer in (pointer for document in documents(config) for pointer in document.duplicate_keys):
            raise YamlError(f"{dotted(pointer)} is set twice", yaml_line(config, pointer) or 1)
        return msgspec.convert(merge(defaults, load_values(config)), Profile)
    except YamlError as error:
        raise CozybotError(f"{CONFIG_FILE}, {error}.") from None
    except msgspec.ValidationError as error:
        pointer, problem = _explained(str(error))
        raise CozybotError(f"{CONFIG_FILE}, line {yaml_line(config, pointer) or 1}: {problem}") from None


def _explained(message: str) -> tuple[Pointer, str]:
    problem, _, path = message.partition(" - at ")
    pointer: Pointer = tuple(int(step) if step.isdecimal() else step for step in re.findall(r"\w+", path))
    if not (unknown := re.search(r"unknown field `(.*)`", problem)):
        return pointer, f"{dotted(pointer)}: {problem[0].lower()}{problem[1:]}."
    sections = msgspec.json.schema(Profile)["$defs"].values()
    nearest = get_close_matches(
        unknown[1], [key for section in sections for key in section["properties"]], n=1
    )
    pointer = (*pointer, unknown[1])
    return pointer, f"there is no setting {dotted(pointer)}." + (
        f" Did you mean {nearest[0]}?" if nearest else ""
    )


def given_apis(profile: Profile) -> ApiSet:
    """Kubernetes' own types, and those that are installed before the root chart."""
    return ApiSet([*kubernetes_apis(), *map(Api.parse, profile.apis)])


@cache
def kubernetes_apis() -> tuple[Api, ...]:
    rows = (line.split() for line in files(__name__).joinpath("kubernetes-apis.txt").read_text().splitlines())
    return tuple(
        msgspec.structs.replace(Api.parse(name), plural=plural, namespaced=scope == "Namespaced")
        for name, plural, scope in rows
    )
