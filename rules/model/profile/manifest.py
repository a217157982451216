"""What is in a cluster although no chart renders it."""

from fnmatch import fnmatchcase

from rules.model.profile.section import Section


class ManifestProfile(Section, frozen=True):
    # By kind: what a controller or a tenant's option creates, as patterns of `namespace/name`.
    created: dict[str, tuple[str, ...]] = {}
    # API groups whose controllers create no Service or ServiceAccount. Any other custom resource
    # is taken to create those that have its name in theirs.
    passive_groups: tuple[str, ...] = ()
    # YAML files with the CRDs that are installed before the root chart.
    crd_files: tuple[str, ...] = ()
    # The one that has Flux's. It shows whether this Flux applies server-side.
    flux_file: str = ""
    # The HelmRepositories that serve this repository's own charts.
    own_repositories: tuple[str, ...] = ()

    @property
    def given_crd_files(self) -> tuple[str, ...]:
        return (*self.crd_files, self.flux_file)

    def creates(self, kind: str, namespace: str, name: str) -> bool:
        return any(fnmatchcase(f"{namespace}/{name}", pattern) for pattern in self.created.get(kind, ()))

    def has_operator(self, group: str, kind: str) -> bool:
        """Whether an object of this kind may make a controller create Services and ServiceAccounts."""
        return (
            "." in group
            and group not in self.passive_groups
            and not group.endswith(".k8s.io")
            and not kind.endswith(("Monitor", "Scrape", "Rule", "Dashboard"))
        )
