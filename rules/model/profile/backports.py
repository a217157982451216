"""Release branches, and the labels that pick onto them."""

from rules.model.profile.section import Section


class BackportsProfile(Section, frozen=True):
    pass
