"""Finds the folder that Flux is pointed at in each cluster."""

import posixpath
import re
from collections.abc import Iterable
from contextlib import suppress
from weakref import WeakKeyDictionary

from bot.errors import CozybotError
from bot.flux.artifact import Artifact, Files, clean
from bot.flux.errors import BrokenError, UnavailableError
from bot.flux.inputs import Inputs
from bot.flux.specs import KustomizationSpec, Reference
from bot.git.search import files_with
from bot.git.tree import Tree, within
from bot.profiles import CONFIG_FILE
from rules.model.profile import Profile

_API = "^(\ufeff)?apiVersion: *.?(kustomize|helm)[.]toolkit[.]fluxcd[.]io/"
_KUSTOMIZATION = re.compile(r"^\ufeff?apiVersion: *.?kustomize\.toolkit\.fluxcd\.io/", re.MULTILINE)
# Reading a hundred files as YAML only to find the root would cost more than the rest of a warm check.
_PATH = re.compile(r"""^ {1,4}path: *["']?([^\s"'#]+)""", re.MULTILINE)
_BOOTSTRAP = re.compile(r"(?:(.+)/)?[^/]+/gotk-sync\.yaml")
_CLUSTER = re.compile(r"((?:[^/]+/)?clusters/[^/]+)/.+")
_SHARED = ("base", "common", "components", "shared")
_found: WeakKeyDictionary[Tree, dict[str, str]] = WeakKeyDictionary()


def entry_points(tree: Tree, profile: Profile) -> dict[str, str]:
    """By the cluster's name. The repository's root is the empty path."""
    if profile.flux.clusters or profile.root_chart:
        named = {name: clean(path) for name, path in profile.flux.clusters.items()}
        return {name: path for name, path in named.items() if not path or tree.is_folder(path)}
    if tree not in _found:
        _found[tree] = _named(_search(Files(tree)))
    return _found[tree]


def _search(files: Files) -> set[str]:
    tree = files.tree
    paths = [path for path in files_with(tree, _API) if path.endswith((".yaml", ".yml"))]
    bootstrapped = {found[1] or "" for path in files.paths if (found := _BOOTSTRAP.fullmatch(path))}
    clusters = {found[1] for path in paths if (found := _CLUSTER.fullmatch(path))}
    # An overlay may have nothing but a kustomization that pulls the Kustomizations in from elsewhere.
    clusters |= {
        found[1]
        for path in files.paths
        if paths and (found := _CLUSTER.fullmatch(path)) and path == f"{found[1]}/kustomization.yaml"
    }
    clusters = {
        each
        for each in clusters
        if posixpath.basename(each).lstrip("_") not in _SHARED
        and not any(within(entry, each) or within(each, entry) for entry in bootstrapped)
    }
    targets = {
        path: {each for each in map(clean, _PATH.findall(text)) if tree.is_folder(each)}
        for path, data in files.read(paths).items()
        if _KUSTOMIZATION.search(text := data.decode(errors="replace"))
    }
    # A folder that another one's Kustomization applies is a part of that cluster.
    applied = {each for path, own in targets.items() for each in own if not _inside(path, each)}
    return bootstrapped | (clusters - applied) or _roots(files, targets)


def _roots(files: Files, targets: dict[str, set[str]]) -> set[str]:
    """The one folder with a Kustomization that no other Kustomization applies."""
    everything = set().union(*targets.values())
    roots = {}
    for path, own in targets.items():
        above = [each for each in everything if _inside(path, each)]
        if own and own.issuperset(above):
            # One that applies itself names the folder.
            roots[path] = min(above, key=len, default=posixpath.dirname(path))
    if len(set(roots.values())) > 1:
        for folder in sorted(everything | set(roots.values())):
            for path in _reached(files, folder):
                if roots.get(path, folder) != folder:
                    del roots[path]
    folders = {
        each for each in roots.values() if not any(_inside(each, o) for o in {*roots.values()} - {each})
    }
    if len(folders) > 1:
        lines = "".join(f"\n    {name}: {path}" for name, path in _named(folders).items())
        raise CozybotError(
            f"Flux could start in several folders. Put those that are clusters in {CONFIG_FILE}:\n"
            f"flux:\n  clusters:{lines}"
        )
    return folders


def _reached(files: Files, folder: str) -> Iterable[str]:
    with suppress(BrokenError, UnavailableError):
        return Inputs(Artifact(files), KustomizationSpec(Reference(), folder)).copied.values()
    return ()


def _inside(path: str, folder: str) -> bool:
    return not folder or within(path, folder)


def _named(folders: set[str]) -> dict[str, str]:
    names = [posixpath.basename(each) for each in sorted(folders)]
    return {
        (name if names.count(name) == 1 else folder) or "default": folder
        for name, folder in zip(names, sorted(folders), strict=True)
    }
