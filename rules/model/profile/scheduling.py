"""The cluster's nodes."""

from rules.model.profile.section import Section


class SchedulingProfile(Section, frozen=True):
    pass
