"""What a pull request's description must say."""

from rules.model.profile.section import Section


class PolicyProfile(Section, frozen=True):
    pass
