"""What a release can have that the verdict on another one depends on. Each rule names what it reads."""

from rules.model.kinds import HELM_RELEASE
from rules.model.release import Release


def nothing(_: Release) -> bool:
    return False


def types(release: Release) -> bool:
    return bool(release.serves)


def types_or_namespaces(release: Release) -> bool:
    return types(release) or ("", "Namespace") in release.render.by_kind


def mountables(release: Release) -> bool:
    return not release.render.by_kind.keys().isdisjoint([("", "Secret"), ("", "ConfigMap")])


def releases(release: Release) -> bool:
    return HELM_RELEASE in release.render.by_kind
