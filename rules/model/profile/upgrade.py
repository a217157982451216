"""What an upgrade must not lose."""

from rules.model.profile.section import Section


class UpgradeProfile(Section, frozen=True):
    # Custom resources, as `Kind.group`, whose data goes when they are deleted.
    data_kinds: tuple[str, ...] = ()
    # The charts that run an aggregated API server built from the `go.mod` at the repository's root.
    api_server_charts: tuple[str, ...] = ()
    # The label that the operator gives a HelmRelease, with the name of its Package.
    package_label: str = ""
    # The tags that are releases, as a pattern of `git tag --list`.
    release_tags: str = "v[0-9]*"
