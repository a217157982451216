"""What decides whether an install converges."""

from rules.model.profile.section import Section


class OrderProfile(Section, frozen=True):
    pass
