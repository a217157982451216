"""Whether an admission webhook is called for a request."""

from typing import Any, NamedTuple

from rules.model.fields import strings
from rules.model.manifest import mappings
from rules.model.selectors import selects

GROUP = "admissionregistration.k8s.io"


class Creation(NamedTuple):
    group: str
    plural: str
    labels: dict[str, Any]


def covers(webhook: dict[str, Any], group: str, plural: str) -> bool:
    """Whether its rules have the creation of such an object."""
    wanted = {"operations": {"CREATE"}, "apiGroups": {group}, "resources": {plural, "*/*"}}
    return any(
        each.get("scope") != "Cluster"
        and all(not ({"*"} | names).isdisjoint(strings(each, field)) for field, names in wanted.items())
        for _, each in mappings(webhook, "rules")
    )


def intercepts(webhook: dict[str, Any], creation: Creation, namespace_labels: dict[str, Any]) -> bool:
    """False where it has match conditions, which are not evaluated."""
    return (
        not webhook.get("matchConditions")
        and covers(webhook, creation.group, creation.plural)
        and selects(webhook.get("namespaceSelector"), namespace_labels)
        and selects(webhook.get("objectSelector"), creation.labels)
    )
