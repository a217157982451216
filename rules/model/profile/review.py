"""How findings are weighed and published."""

from rules.model.profile.section import Section


class ReviewProfile(Section, frozen=True):
    # Whether a pull request from a fork is rendered before somebody with write access says `/cozy check`.
    render_forks: bool = True
