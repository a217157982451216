"""The Services that an object sends traffic to."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from rules.model.location import Pointer
from rules.model.manifest import Manifest, dig, mappings, text
from rules.model.release import Render

_ROUTES = ("GRPCRoute", "HTTPRoute", "TCPRoute", "TLSRoute", "UDPRoute")
_WEBHOOKS = ("MutatingWebhookConfiguration", "ValidatingWebhookConfiguration")
_HTTPS = 443


class Backend(NamedTuple):
    manifest: Manifest
    pointer: Pointer
    namespace: str
    name: str
    # A number, a name, or None.
    port: Any
    # Whether requests to the API server fail without it.
    vital: bool = False


def backends(render: Render) -> Iterator[Backend]:
    for manifest in render.of_kind("networking.k8s.io", "Ingress"):
        yield from _of_ingress(manifest)
    for kind in _ROUTES:
        for manifest in render.of_kind("gateway.networking.k8s.io", kind):
            yield from _of_route(manifest)
    for kind in _WEBHOOKS:
        for manifest in render.of_kind("admissionregistration.k8s.io", kind):
            for index, webhook in mappings(manifest.body, "webhooks"):
                pointer = ("webhooks", index, "clientConfig", "service")
                yield _of_api_server(manifest, pointer, vital=webhook.get("failurePolicy") != "Ignore")
    for manifest in render.of_kind("apiregistration.k8s.io", "APIService"):
        yield _of_api_server(manifest, ("spec", "service"), vital=True)


def _of_ingress(manifest: Manifest) -> Iterator[Backend]:
    pointers: list[Pointer] = [("spec", "defaultBackend", "service")]
    for index, rule in mappings(manifest.body, "spec", "rules"):
        for position, _ in mappings(rule, "http", "paths"):
            pointers.append(("spec", "rules", index, "http", "paths", position, "backend", "service"))
    for pointer in pointers:
        service = manifest.get(*pointer)
        port = dig(service, "port", "number") or dig(service, "port", "name")
        yield Backend(manifest, pointer, manifest.namespace, text(service, "name"), port)


def _of_route(manifest: Manifest) -> Iterator[Backend]:
    for index, rule in mappings(manifest.body, "spec", "rules"):
        for position, target in mappings(rule, "backendRefs"):
            if not target.get("group") and text(target, "kind") in ("", "Service"):
                pointer = ("spec", "rules", index, "backendRefs", position)
                namespace = text(target, "namespace") or manifest.namespace
                yield Backend(manifest, pointer, namespace, text(target, "name"), target.get("port"))


def _of_api_server(manifest: Manifest, pointer: Pointer, *, vital: bool) -> Backend:
    service = manifest.get(*pointer)
    port = dig(service, "port") or _HTTPS
    return Backend(manifest, pointer, text(service, "namespace"), text(service, "name"), port, vital)
