"""What controllers create, so that a reference to it is sound."""

from rules.model.profile.section import Section


class ManifestProfile(Section, frozen=True):
    pass
