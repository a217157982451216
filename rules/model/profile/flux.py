"""Where Flux starts in a plain Flux repository, and where its charts may come from."""

from rules.model.profile.section import Section


class FluxProfile(Section, frozen=True):
    # The folder that Flux is pointed at, by the cluster's name. With none, they are looked for.
    clusters: dict[str, str] = {}
    # The GitRepositories and OCIRepositories that are this repository, as `namespace/name`.
    sources: tuple[str, ...] = ()
    # Shell patterns for hosts to download charts from, besides those that the base branch uses.
    chart_hosts: tuple[str, ...] = ()
