"""Searches a commit's text files."""

from bot.git.tree import Tree


def files_with(tree: Tree, pattern: str, folder: str = "") -> list[str]:
    """Those below the folder that have a line which matches the POSIX regular expression."""
    # Paths start at the top even where git runs in a subfolder.
    command = "grep", "-lzIE", "--full-name", "-e", pattern, tree.revision, "--", f":(top,literal){folder}"
    listed = tree.repository.run(*command, env={"GIT_LITERAL_PATHSPECS": "0"}, allow=(1,))
    return [each.partition(":")[2] for each in listed.fields]
