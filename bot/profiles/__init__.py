"""Picks the profile that fits a repository, and lays its `.cozybot.yaml` over it."""

from functools import cache, reduce
from importlib.resources import files
from typing import Any

import msgspec

from bot.git.tree import Tree
from bot.profiles.config import CONFIG_FILE, ConfigError, configured
from bot.yaml11 import load_values, merge
from rules.model.api import Api, ApiSet
from rules.model.profile import Profile
from rules.model.profile.review import ReviewProfile

__all__ = ["CONFIG_FILE", "configured", "given_apis", "kubernetes_apis", "load_profile"]

SHIPPED = ("cozystack",)


def load_profile(base: Tree, *others: Tree) -> Profile:
    """The configuration is the base's alone, so that a pull request cannot switch off its own review."""
    shipped = [_shipped(name) for name in SHIPPED]
    fitting = (each for each in shipped for tree in (base, *others) if tree.is_folder(each["rootChart"]))
    defaults = next(fitting, {})
    try:
        return configured(defaults, _config(base))
    except ConfigError:
        if not others:
            raise
    # The repair of a broken file must be able to pass. It still has no say in how it is judged.
    return msgspec.structs.replace(configured(defaults, _config(others[-1])), review=ReviewProfile())


def _config(tree: Tree) -> bytes:
    return tree.read(CONFIG_FILE) if tree.is_file(CONFIG_FILE) else b""


@cache
def _shipped(name: str) -> dict[str, Any]:
    return reduce(
        merge, (load_values(file.read_bytes()) for file in files(__name__).joinpath(name).iterdir())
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
