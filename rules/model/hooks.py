"""When Helm applies an object."""

from rules.model.manifest import Manifest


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
