"""A webhook that fails closed intercepts what its own backend needs in order to start.

While the backend is down, the API server refuses the very pods or Secrets that would bring it up.
A webhook with `matchConditions` is not judged.

Fails:

    failurePolicy: Fail
    rules:
    - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}

Passes: the same, with

    namespaceSelector:
      matchExpressions:
      - {key: kubernetes.io/metadata.name, operator: NotIn, values: [acme-certs]}
"""

from collections.abc import Iterator
from typing import Any

from rules.model.derived import kept
from rules.model.fields import mapping
from rules.model.manifest import Manifest, mappings, text
from rules.model.pods import pods
from rules.model.preset import Preset
from rules.model.release import Render
from rules.order.admission import GROUP, Creation, covers, intercepts
from rules.order.mounts import mounts
from rules.order.needs import consumers
from rules.rule import Level, Problem, preset_rule
from rules.words import quote

_NEEDED = ("", "pods"), ("apps", "replicasets"), ("", "secrets")
_NAME_LABEL = "kubernetes.io/metadata.name"


@preset_rule("order/webhook")
def rule(preset: Preset) -> Iterator[Problem]:
    for release in consumers(preset):
        for manifest, webhook in _strict_webhooks(release.render):
            if blocked := _blocked(preset, webhook):
                namespace, name = text(webhook, "clientConfig", "service", "namespace"), text(webhook, "name")
                yield Problem(
                    key=(manifest, name),
                    level=Level.ERROR,
                    message=f"The webhook {quote(name)} of {quote(release)} fails closed, and "
                    f"intercepts the {blocked} of its own backend. Once down, that cannot start.",
                    help=f"Keep the webhook out of the namespace {quote(namespace)}.",
                    edit="namespaceSelector:\n  matchExpressions:\n"
                    f"  - {{key: {_NAME_LABEL}, operator: NotIn, values: [{namespace}]}}",
                    location=manifest.at("webhooks", name),
                    releases=(release.key,),
                )


@kept
def _strict_webhooks(render: Render) -> list[tuple[Manifest, dict[str, Any]]]:
    """Those that fail closed on something that a backend needs."""
    return [
        (manifest, webhook)
        for kind in ("ValidatingWebhookConfiguration", "MutatingWebhookConfiguration")
        for manifest in render.of_kind(GROUP, kind)
        for _, webhook in mappings(manifest.body, "webhooks")
        if webhook.get("failurePolicy") != "Ignore" and any(covers(webhook, *each) for each in _NEEDED)
    ]


def _blocked(preset: Preset, webhook: dict[str, Any]) -> str | None:
    namespace, name = (text(webhook, "clientConfig", "service", key) for key in ("namespace", "name"))
    known = [*preset.given_objects, *(each for _, each in preset.of_kind("", "Namespace"))]
    namespace_labels = {_NAME_LABEL: namespace}
    for each in known:
        if (each.kind, each.name) == ("Namespace", namespace):
            namespace_labels |= mapping(each.body, "metadata", "labels")
    creations = (
        each for backend in _backends(preset, namespace, name) for each in _creations(preset, backend)
    )
    return next((each.plural for each in creations if intercepts(webhook, each, namespace_labels)), None)


def _backends(preset: Preset, namespace: str, service: str) -> Iterator[Manifest]:
    for _, each in preset.of_kind("", "Service"):
        if (each.namespace, each.name) == (namespace, service) and (
            selector := mapping(each.body, "spec", "selector")
        ):
            for kind in "Deployment", "DaemonSet", "StatefulSet":
                for _, workload in preset.of_kind("apps", kind):
                    if workload.namespace == namespace and selector.items() <= _pod_labels(workload).items():
                        yield workload


def _creations(preset: Preset, workload: Manifest) -> Iterator[Creation]:
    """What controllers create on the way to its pods. Helm applies the rest before the webhook."""
    yield Creation("", "pods", _pod_labels(workload))
    if workload.kind == "Deployment":
        yield Creation("apps", "replicasets", _pod_labels(workload))
    mounted = {mount.name for pod in pods(workload) for mount in mounts(pod.spec) if mount.kind == "Secret"}
    for _, certificate in preset.of_kind("cert-manager.io", "Certificate"):
        if (
            certificate.namespace == workload.namespace
            and text(certificate.body, "spec", "secretName") in mounted
        ):
            yield Creation("", "secrets", mapping(certificate.body, "spec", "secretTemplate", "labels"))


def _pod_labels(workload: Manifest) -> dict[str, Any]:
    return mapping(workload.body, "spec", "template", "metadata", "labels")
