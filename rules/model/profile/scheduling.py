"""The cluster's nodes."""

from typing import Annotated

from msgspec import Meta

from rules.model.profile.section import Section

# As kubectl spells it: `key:effect` or `key=value:effect`.
TaintText = Annotated[str, Meta(pattern=r"^[^=:\s]+(=[^=:\s]*)?:(NoSchedule|PreferNoSchedule|NoExecute)$")]


class Pool(Section, frozen=True):
    """Nodes that are alike."""

    name: str
    # Shell patterns for the presets that have such nodes.
    presets: tuple[str, ...] = ("*",)
    except_presets: tuple[str, ...] = ()
    # A label that is in neither of these may be on some of the nodes, with any value.
    labels: dict[str, str] = {}
    absent_labels: tuple[str, ...] = ()
    taints: tuple[TaintText, ...] = ()


class NetworkPlugin(Section, frozen=True):
    # Shell patterns for the workloads that bring the network up. With none, all on the host's network do.
    workloads: tuple[str, ...] = ()
    # Taints that the plugin itself keeps on a node until it runs there.
    taints: tuple[TaintText, ...] = ()


class SchedulingProfile(Section, frozen=True):
    pools: tuple[Pool, ...] = ()
    # What every node has until a network plugin runs on it.
    no_network_taints: tuple[TaintText, ...] = ("node.kubernetes.io/not-ready:NoSchedule",)
    # By chart.
    network_plugins: dict[str, NetworkPlugin] = {}
