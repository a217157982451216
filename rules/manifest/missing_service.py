"""An Ingress, route, webhook or APIService names a Service or a port that does not exist.

Its traffic goes nowhere. It is an error where the API server depends on the answer, as with a
webhook that fails closed, and the Service is evidently the release's own. A Service that is named
after a custom resource in its namespace is taken to come from that resource's operator. Others that
a controller creates belong under `manifest.created` in `.cozybot.yaml`.

Fails, where the Service `dashboard` has only port 80:

    backend:
      service: {name: dashboard, port: {number: 8080}}

Passes:

    backend:
      service: {name: dashboard, port: {number: 80}}
"""

from collections.abc import Iterator
from difflib import get_close_matches

from rules.manifest.backends import Backend, backends
from rules.manifest.scope import name_in_chart
from rules.manifest.surroundings import Surroundings, blocks_install, installed
from rules.model.hooks import is_test
from rules.model.manifest import VOLATILE, Manifest, mappings
from rules.model.release import Release
from rules.renames import following_renames
from rules.rule import Problem, Side, Victims, side_rule
from rules.words import listing, quote

KIND = "Service"


@side_rule("manifest/missing-service")
@following_renames
def rule(side: Side) -> Iterator[Problem]:
    for around, release in installed(side):
        for backend in backends(release.render):
            namespace, name = backend.namespace, backend.name
            if not name or VOLATILE in f"{namespace} {name} {backend.port}" or is_test(backend.manifest):
                continue
            if service := around.find(release, "", KIND, namespace, name):
                yield from _missing_port(around, release, backend, service)
            elif not (
                around.may_appear(release, KIND, namespace, name) or around.operated(release, namespace, name)
            ):
                yield _missing_service(around, release, backend)


def _missing_port(
    around: Surroundings, release: Release, backend: Backend, service: Manifest
) -> Iterator[Problem]:
    field = "name" if isinstance(backend.port, str) else "port"
    ports = [port[field] for _, port in mappings(service.body, "spec", "ports") if field in port]
    # An alias in DNS passes any port on.
    if backend.port and backend.port not in ports and service.get("spec", "type") != "ExternalName":
        message = (
            f"The Service {quote(f'{backend.namespace}/{backend.name}')} has no port {quote(backend.port)}."
        )
        advice = f"Use one that it has: {listing(ports)}." if ports else "Add the port to the Service."
        yield _problem(around, release, backend, message, advice, certain=True)


def _missing_service(around: Surroundings, release: Release, backend: Backend) -> Problem:
    own = {f"{each.namespace}/{each.name}": each.name for each in release.render.of_kind("", KIND)}
    nearest = get_close_matches(backend.name, sorted(own.values()), n=1)
    message = f"Nothing creates the Service {quote(f'{backend.namespace}/{backend.name}')}."
    advice = "Add the Service to the chart, or name one that exists."
    if nearest:
        advice = f"Did you mean {quote(next(full for full in own if own[full] == nearest[0]))}?"
    return _problem(around, release, backend._replace(port=None), message, advice, certain=bool(nearest))


def _problem(
    around: Surroundings, release: Release, backend: Backend, message: str, advice: str, *, certain: bool
) -> Problem:
    manifest = backend.manifest
    return Problem(
        key=(*name_in_chart(release, backend.name), backend.port),
        level=around.absence_level(certain=certain and backend.vital and blocks_install(release, manifest)),
        message=f"{message} {quote(release)} sends traffic there.",
        help=advice,
        location=manifest.at(*backend.pointer),
        victims=Victims("Requests fail through", (str(manifest),)),
        releases=(release.key,),
        preset=around.preset,
    )
