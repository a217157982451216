"""Picks the profile that fits a repository, and lays its `.cozybot.yaml` over it."""

from collections.abc import Sequence
from functools import cache, lru_cache, reduce
from pathlib import Path
from typing import Any

import msgspec

from bot.git.search import files_with
from bot.git.tree import Tree
from bot.profiles.config import CONFIG_FILE, ConfigError, configured
from bot.yaml11 import load_values, merge
from rules.model.api import Api, ApiSet
from rules.model.profile import Profile
from rules.model.profile.review import ReviewProfile

__all__ = ["CONFIG_FILE", "configured", "given_apis", "kubernetes_apis", "load_profile"]

_FOLDER = Path(__file__).parent


def load_profile(base: Tree, *others: Tree) -> Profile:
    """The configuration is the base's alone, so that a pull request cannot switch off its own review."""
    try:
        return _fitted(_config(base), base, others)
    except ConfigError:
        if not others:
            raise
    # The repair of a broken file must be able to pass. It still has no say in how it is judged.
    profile = _fitted(_config(others[-1]), base, others)
    flux = msgspec.structs.replace(profile.flux, chart_hosts=())
    return msgspec.structs.replace(profile, review=ReviewProfile(), flux=flux)


def _fitted(config: bytes, base: Tree, others: Sequence[Tree]) -> Profile:
    """The head has a say only where the base has no platform."""
    cozystack = _shipped("cozystack")
    fits = [tree.is_folder(cozystack["rootChart"]) for tree in (base, *others)]
    if fits[0] or (any(fits) and not files_with(base, "toolkit[.]fluxcd[.]io/")):
        return configured(cozystack, config)
    flux = configured(_shipped("flux"), config)
    # An umbrella chart renders HelmReleases itself. A root chart like Cozystack's does not.
    packaged = flux.layout == "packages" or flux.bundles.config_map
    if packaged or (flux.root_chart and files_with(base, "kind: PackageSource", flux.root_chart)):
        return configured({}, config)
    return flux


def _config(tree: Tree) -> bytes:
    return tree.read(CONFIG_FILE) if tree.is_file(CONFIG_FILE) else b""


@cache
def _shipped(name: str) -> dict[str, Any]:
    return reduce(merge, (load_values(file.read_bytes()) for file in (_FOLDER / name).iterdir()))


def given_apis(profile: Profile) -> ApiSet:
    """Kubernetes' own types, and those that are installed before the root chart."""
    return _with_kubernetes(profile.apis)


@lru_cache(maxsize=16)
def _with_kubernetes(apis: tuple[str, ...]) -> ApiSet:
    return ApiSet([*kubernetes_apis(), *map(Api.parse, apis)])


@cache
def kubernetes_apis() -> tuple[Api, ...]:
    rows = (line.split() for line in (_FOLDER / "kubernetes-apis.txt").read_text().splitlines())
    return tuple(
        msgspec.structs.replace(Api.parse(name), plural=plural, namespaced=scope == "Namespaced")
        for name, plural, scope in rows
    )
