"""What an upgrade must not lose."""

from rules.model.profile.section import Section


class UpgradeProfile(Section, frozen=True):
    pass
