"""A workload runs as a ServiceAccount that nothing creates.

The API server refuses its pods, so it never starts. It is an error where the release has an account
that none of its pods uses, which shows that two names have drifted apart, and a warning otherwise.
Accounts that a controller creates belong under `manifest.created` in `.cozybot.yaml`.

Fails, where the chart's only ServiceAccount is `dashboard`:

    serviceAccountName: dashboard-web

Passes:

    serviceAccountName: dashboard
"""

from collections.abc import Iterator
from difflib import get_close_matches

from rules.manifest.scope import identity
from rules.manifest.surroundings import blocks_install, installed, is_applied
from rules.model.location import Pointer
from rules.model.manifest import VOLATILE, Manifest, text
from rules.model.pods import BUILT_IN_WORKLOADS
from rules.model.release import Release
from rules.rule import Problem, Side, Victims, side_rule
from rules.words import quote

KIND = "ServiceAccount"


@side_rule("manifest/missing-service-account")
def rule(side: Side) -> Iterator[Problem]:
    for around, release in installed(side):
        users = list(_users(release))
        for manifest, pointer, name in users:
            namespace = manifest.namespace
            if (
                around.find(release, "", KIND, namespace, name)
                or around.may_appear(release, KIND, namespace, name)
                or around.operated(release, namespace, name)
            ):
                continue
            accounts = {each.name for each in release.render.of_kind("", KIND) if each.namespace == namespace}
            unused = get_close_matches(name, sorted(accounts - {used for _, _, used in users}), n=1)
            # Helm does not wait for the pods of a CronJob.
            certain = bool(unused) and blocks_install(release, manifest) and manifest.kind != "CronJob"
            yield Problem(
                key=(identity(release, manifest)[0], name.replace(release.target.name, "")),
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


def _users(release: Release) -> Iterator[tuple[Manifest, Pointer, str]]:
    for kind, pod in BUILT_IN_WORKLOADS.items():
        for manifest in release.render.of_kind(*kind):
            field = "serviceAccountName" if manifest.get(*pod, "serviceAccountName") else "serviceAccount"
            name = text(manifest.body, *pod, field)
            if name not in ("", "default") and VOLATILE not in name and is_applied(manifest):
                yield manifest, (*pod, field), name
