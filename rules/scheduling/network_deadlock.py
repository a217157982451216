"""The network plugin, or something that it waits for, cannot start on a node that has no network yet.

A new node is tainted until the plugin runs on it, and only pods on the host's network can start there.
So the plugin's own workloads, its pre-install hooks, and every pod that Helm waits for in the releases
before it must tolerate those taints and set `hostNetwork`. A running cluster hides the fault, and a
fresh install hangs.

It is an error for the first plugin of a preset. It is a warning for a plugin that comes after another,
for a taint that the plugin sets itself, and for a DaemonSet of the plugin that misses only some pools.
The plugins are `scheduling.networkPlugins` in the profile.

Fails, in the plugin's DaemonSet, to which Kubernetes adds only the `NoExecute` half of `not-ready`:

    hostNetwork: true
    tolerations: []

Passes:

    hostNetwork: true
    tolerations:
    - operator: Exists
"""

from collections.abc import Iterator

from rules.model.declarations import waits_for_pods
from rules.model.derived import kept
from rules.model.hooks import at_install, holds_back_install
from rules.model.pods import is_awaited
from rules.model.preset import Preset
from rules.model.release import Release, ReleaseKey
from rules.rule import Level, Problem, Victims, preset_rule
from rules.scheduling.network import Plugin, plugins
from rules.scheduling.nodes import Node, Taint, matches, no_network_taints, nodes, parsed, toleration_lines
from rules.scheduling.workloads import Workload, workloads
from rules.words import listing, quote


@preset_rule("scheduling/network-deadlock")
def rule(preset: Preset) -> Iterator[Problem]:
    judged = {release.key for release in preset.judged}
    plain = preset.unchanged
    # An option that adds no release and reaches none up to a plugin needs no ordering of its own.
    if plain and judged <= plain.releases.keys() and judged.isdisjoint(_up_to_plugins(plain)):
        return
    found = plugins(preset)
    told: set[tuple[object, ...]] = set()
    for plugin in sorted(found, key=lambda each: len(preset.ordering.before(each.release.key))):
        before = preset.ordering.before(plugin.release.key)
        if judged.isdisjoint({preset.root.key, plugin.release.key, *before}):
            continue
        first = not any(other.release.key in before for other in found)
        for workload in _needed(preset, plugin):
            if workload.key not in told and (problem := _problem(preset, plugin, workload, first=first)):
                told.add(workload.key)
                yield problem


@kept
def _up_to_plugins(preset: Preset) -> set[ReleaseKey]:
    keys = [each.release.key for each in plugins(preset)]
    return {preset.root.key, *keys}.union(*map(preset.ordering.before, keys))


def _needed(preset: Preset, plugin: Plugin) -> Iterator[Workload]:
    """What must run before the network is up."""
    own, names = plugin
    for each in workloads(own, own.objects):
        core = matches(each.manifest.name, names.workloads) if names.workloads else each.on_host_network
        if holds_back_install(each.manifest) if each.manifest.hooks else core:
            yield each
    declaring = {preset.root.key, *_parents(preset, own)}
    for key in sorted((preset.ordering.before(own.key) | declaring) & preset.releases.keys() - {own.key}):
        release = preset.releases[key]
        if key in declaring:
            yield from workloads(release, filter(holds_back_install, release.objects))
        # A cycle is graph/cycle's to report.
        elif (
            not release.remote
            and own.key not in preset.ordering.before(key)
            and waits_for_pods(preset, release)
        ):
            yield from workloads(release, filter(is_awaited, filter(at_install, release.objects)))


def _parents(preset: Preset, release: Release) -> Iterator[ReleaseKey]:
    while release.parent:
        yield release.parent
        release = preset.releases[release.parent]


def _problem(preset: Preset, plugin: Plugin, workload: Workload, *, first: bool) -> Problem | None:
    placement, own = workload.placement, workload.release is plugin.release
    selected = list(filter(placement.selects, nodes(preset)))
    unready = placement.untolerated(no_network_taints(preset))
    if workload.is_daemon and not own and (unready or not any(map(placement.fits, selected))):
        return None  # It gets no pods, so it is Ready at once.
    hangs = bool(unready) or not workload.on_host_network
    taints = unready + (_own_taints(plugin, workload, selected) if own else [])
    faults = [f"does not tolerate {listing(taints)}"] if taints else []
    faults += [] if workload.on_host_network else ["does not set `hostNetwork`"]
    if not faults:
        return None
    certain = hangs and first and workload.pod.built_in
    name = quote(plugin.release)
    role = f"The network plugin {name}" if own else f"Release {quote(workload.release)}"
    waits = "" if own else f", which the network plugin {name} waits for,"
    outcome = "A fresh install hangs." if certain else "A new node may never get its network."
    remedy = "Let its pods onto such a node, on the host's network"
    return Problem(
        key=(workload.release.key, *faults),
        level=Level.ERROR if certain else Level.WARNING,
        message=f"{role}{waits} has pods that cannot start on a node whose network is not up: each "
        f"{' and '.join(faults)}. {outcome}",
        help=f"{remedy}." if own else f"{remedy}, or do not have {name} wait for them.",
        edit="\n".join(
            ([] if workload.on_host_network else ["hostNetwork: true"])
            + ([toleration_lines(taints)] if taints else [])
        ),
        location=workload.at("tolerations" if taints else "hostNetwork"),
        victims=Victims("The pods are those of", (str(workload),), one_more=Level.ERROR),
        releases=(workload.release.key, plugin.release.key),
    )


def _own_taints(plugin: Plugin, workload: Workload, selected: list[Node]) -> list[Taint]:
    """The taints that the plugin sets, and those of the pools that its agent has to reach."""
    if workload.manifest.hooks:
        return []
    pools = [taint for node in selected for taint in node.taints] if workload.is_daemon else []
    return workload.placement.untolerated(dict.fromkeys([*parsed(plugin.settings.taints), *pools]))
