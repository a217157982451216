"""A workload runs as a ServiceAccount that nothing creates.

The API server refuses its pods, so it never starts. It is an error where the release has an account
that none of its pods uses, which shows that two names have drifted apart, and a warning otherwise.
It is an error too where a pre-install hook runs as an ordinary account of its own release.
Accounts that a controller creates belong under `manifest.created` in `.cozybot.yaml`.

Fails, where the chart's only ServiceAccount is `dashboard`:

    serviceAccountName: dashboard-web

Passes:

    serviceAccountName: dashboard
"""

from collections.abc import Iterator
from difflib import get_close_matches

from rules.manifest.scope import name_in_chart
from rules.manifest.surroundings import Surroundings, blocks_install, installed
from rules.model.hooks import before_install, comes_after_hook, is_test
from rules.model.location import Pointer
from rules.model.manifest import VOLATILE, Manifest, text
from rules.model.pods import BUILT_IN_WORKLOADS, is_awaited
from rules.model.release import Release
from rules.renames import following_renames
from rules.rule import Problem, Side, Victims, side_rule
from rules.words import quote

KIND = "ServiceAccount"


@side_rule("manifest/missing-service-account")
@following_renames
def rule(side: Side) -> Iterator[Problem]:
    for around, release in installed(side):
        users = list(_users(release))
        for manifest, pointer, name in users:
            namespace = manifest.namespace
            if account := around.find(release, "", KIND, namespace, name):
                if (
                    not before_install(account)
                    and comes_after_hook(around.preset, release, manifest, KIND, name)
                    and not around.may_appear(release, KIND, namespace, name)
                ):
                    yield _too_late(around, release, manifest, pointer, name)
                continue
            if around.may_appear(release, KIND, namespace, name) or around.operated(release, namespace, name):
                continue
            accounts = {each.name for each in release.render.of_kind("", KIND) if each.namespace == namespace}
            unused = get_close_matches(name, sorted(accounts - {used for _, _, used in users}), n=1)
            certain = bool(unused) and blocks_install(release, manifest) and is_awaited(manifest)
            yield Problem(
                key=name_in_chart(release, name),
                level=around.absence_level(certain=certain),
                message=f"Nothing creates the ServiceAccount {quote(f'{namespace}/{name}')}, "
                f"which {quote(release)} runs pods as.",
                help=f"The release creates {quote(unused[0])}, which no pod uses. Make the two names agree."
                if unused
                else "Add the ServiceAccount to the chart, or name one that exists.",
                location=manifest.at(*pointer),
                victims=Victims("No pod can start for", (str(manifest),)),
                releases=(release.key,),
                preset=around.preset,
            )


def _too_late(around: Surroundings, release: Release, hook: Manifest, pointer: Pointer, name: str) -> Problem:
    return Problem(
        key=(*name_in_chart(release, name), "late"),
        level=around.absence_level(certain=True),
        message=f"A pre-install hook of {quote(release)} runs as the ServiceAccount {quote(name)}, which "
        "Helm creates only after the hook has finished. A fresh install hangs.",
        help="Make the ServiceAccount and its RBAC pre-install hooks too, with a lower weight.",
        location=hook.at(*pointer),
        victims=Victims("No pod can start for", (str(hook),)),
        releases=(release.key,),
        preset=around.preset,
    )


def _users(release: Release) -> Iterator[tuple[Manifest, Pointer, str]]:
    for kind, pod in BUILT_IN_WORKLOADS.items():
        for manifest in release.render.of_kind(*kind):
            field = "serviceAccountName" if manifest.get(*pod, "serviceAccountName") else "serviceAccount"
            name = text(manifest.body, *pod, field)
            if name not in ("", "default") and VOLATILE not in name and not is_test(manifest):
                yield manifest, (*pod, field), name
