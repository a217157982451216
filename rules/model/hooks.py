"""When Helm applies an object."""

from rules.model.manifest import Manifest
from rules.model.pods import is_awaited
from rules.model.preset import Preset
from rules.model.release import Release


def is_test(manifest: Manifest) -> bool:
    """Flux runs a chart's tests only on request."""
    return bool(manifest.hooks) and all(hook.startswith("test") for hook in manifest.hooks)


def at_install(manifest: Manifest) -> bool:
    return not manifest.hooks or before_install(manifest) or "post-install" in manifest.hooks


def before_install(manifest: Manifest) -> bool:
    """Whether it comes before the release's ordinary objects."""
    return "pre-install" in manifest.hooks


def at_install_or_upgrade(manifest: Manifest) -> bool:
    return at_install(manifest) or "pre-upgrade" in manifest.hooks or "post-upgrade" in manifest.hooks


def holds_back_install(manifest: Manifest) -> bool:
    """Whether the rest of its release waits for its pods."""
    return before_install(manifest) and is_awaited(manifest)


def comes_after_hook(preset: Preset, release: Release, hook: Manifest, kind: str, name: str) -> bool:
    """Whether a core object in the hook's namespace comes only with the rest of the hook's own release."""
    if release.remote or not holds_back_install(hook):
        return False
    wanted = kind, hook.namespace, name
    found = [
        each
        for each in preset.of_kind("", kind)
        if (kind, each.manifest.namespace, each.manifest.name) == wanted
    ]
    return (
        bool(found)
        and all(owner.key == release.key and not before_install(each) for owner, each in found)
        and not any((each.kind, each.namespace, each.name) == wanted for each in preset.given_objects)
    )
