"""Finds the scripts that run before a release is upgraded."""

import shlex
from collections.abc import Iterator, Sequence

from rules.model.change import Change
from rules.model.fields import sequence
from rules.model.manifest import Manifest, mappings, text
from rules.model.pods import pods
from rules.model.release import Release
from rules.upgrade.handler import Handler
from rules.upgrade.skeleton import defines_stamp
from rules.upgrade.step import Step
from rules.words import quote


def new_migrations(change: Change) -> list[int]:
    """Those that the change adds, and those that it edits before any release has them."""
    old = change.base.migrations.scripts
    return [
        number
        for number, script in change.head.migrations.scripts.items()
        if number not in old or (old[number].text != script.text and number not in change.upgrade.released)
    ]


def migration_handlers(change: Change) -> Iterator[Handler]:
    migrations, files = change.head.migrations, change.head.files
    for number in new_migrations(change):
        script = migrations.scripts[number].text
        sourced = (
            path
            for name, path in files.below(migrations.folder).items()
            if not name.isdecimal() and f"/{name}" in script
        )
        # The library that stamps does nothing else, and speaks of versions, as a key of the values may.
        libraries = [each for each in files.texts(sourced).values() if not defines_stamp(change.head, each)]
        yield Handler(
            f"migration {number}",
            "\n".join([*libraries, script]),
            namespace=change.head.profile.root_namespace,
        )


def hook_handlers(step: Step, releases: Sequence[Release]) -> Iterator[Handler]:
    """The hooks of these releases, and of the changed ones that they wait for."""
    keys = {release.key for release in releases}
    earlier = {each for key in keys & step.new.releases.keys() for each in step.new.ordering.before(key)}
    for key, hooks in step.hooks.items():
        old, new, _ = step.releases[key]
        if new and (key in keys or key in earlier or key == step.new.root.key):
            for hook in hooks:
                script = list(_script(hook, new))
                known = old and any(list(_script(each, old)) == script for each in old.objects if each.hooks)
                yield Handler(
                    f"the hook {quote(hook)}", "\n".join(script), is_new=not known, namespace=hook.namespace
                )


def _script(hook: Manifest, release: Release) -> Iterator[str]:
    for pod in pods(hook):
        for field in ("initContainers", "containers"):
            for _, container in mappings(pod.spec, field):
                yield from _container_script(container)
        mounted = {text(volume, "configMap", "name") for _, volume in mappings(pod.spec, "volumes")}
        for config_map in release.render.of_kind("", "ConfigMap"):
            if config_map.name in mounted and isinstance(data := config_map.get("data"), dict):
                yield from (each for each in data.values() if isinstance(each, str) and "kubectl" in each)


def _container_script(container: object) -> Iterator[str]:
    for _, variable in mappings(container, "env"):
        yield f"{text(variable, 'name')}={shlex.quote(text(variable, 'value'))}"
    command, arguments = ([str(word) for word in sequence(container, key)] for key in ("command", "args"))
    if not command and "kubectl" in text(container, "image"):
        command = ["kubectl"]
    if command and command[0].endswith("kubectl"):
        yield shlex.join([*command, *arguments])
    else:
        yield from (*command, *arguments)
