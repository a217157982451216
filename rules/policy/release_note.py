"""A change that users see has no release note in its description.

The changelog is assembled from these blocks, so the change would be missing from it. Tests, documents
and backports need none. `NONE` in the block says that there is nothing to tell.

Fails, for a change to a chart:

    ```release-note

    ```

Passes:

    ```release-note
    fix(dashboard): keep the session across restarts
    ```
"""

import re
from collections.abc import Iterator

from rules.model.change import Change
from rules.policy.description import code_blocks, description, visible_paths
from rules.rule import Level, Problem, change_rule
from rules.words import quote

# What a template leaves in the block: a comment, or `[]` where the scope goes.
_PLACEHOLDER = re.compile(r"<!--.*?(?:-->|\Z)|\[ ?\]", re.DOTALL)


@change_rule("policy/release-note")
def rule(change: Change) -> Iterator[Problem]:
    language, body = change.head.profile.policy.release_note_block, description(change)
    if not language or body is None or not visible_paths(change):
        return
    notes = code_blocks(body, language)
    if not any(_PLACEHOLDER.sub("", note).strip() for note in notes):
        block = f"{quote(language)} block"
        state = f"the {block} in its description is empty" if notes else f"its description has no {block}"
        yield Problem(
            key=(),
            level=Level.WARNING,
            message=f"This changes what users get, but {state}.",
            help="Say there what changes for users, or write `NONE`.",
            edit="" if notes else f"```{language}\nWhat changes for users.\n```",
            location=None,
        )
