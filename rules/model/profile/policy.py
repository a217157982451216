"""What a pull request's description must say."""

from rules.model.profile.section import Section


class DownstreamRepository(Section, frozen=True):
    """The paths that a repository restates. In a pattern, `*` stays within a folder and `**` does not."""

    # Any change to these reaches it.
    changed: tuple[str, ...] = ()
    # Only adding or removing one of these does.
    added_or_removed: tuple[str, ...] = ()


class PolicyProfile(Section, frozen=True):
    # Patterns for the files whose change users see. Nothing is asked of a change to other files.
    visible: tuple[str, ...] = ()
    # Patterns for exceptions among those.
    invisible: tuple[str, ...] = ()
    # Nothing is asked of a pull request into these branches, given as patterns, or with one of these labels.
    exempt_branches: tuple[str, ...] = ()
    exempt_labels: tuple[str, ...] = ()
    # The language of the code block that holds the release note. Without it, none is asked for.
    release_note_block: str = ""
    # How the checklist's item starts that says that no other repository is affected.
    none_affected: str = "No downstream repository is affected"
    # The repositories in that checklist, by `owner/name`.
    downstream: dict[str, DownstreamRepository] = {}
