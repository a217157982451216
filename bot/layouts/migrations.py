"""Reads a commit's migration scripts."""

import re

from rules.model.files import Files
from rules.model.location import Location
from rules.model.manifest import dig
from rules.model.platform import Migrations, Script
from rules.model.profile import Profile

_NUMBER = re.compile(r"0|[1-9][0-9]{0,8}")


def read_migrations(files: Files, profile: Profile) -> Migrations:
    folder = next((each for each in profile.migrations.folders if files.below(each)), None)
    if folder is None:
        return Migrations()
    numbers = {f"{folder}/{name}": int(name) for name in files.below(folder) if _NUMBER.fullmatch(name)}
    scripts = {numbers[path]: Script(path, text) for path, text in files.texts(numbers).items()}
    target = Location(f"{profile.root_chart}/values.yaml", tuple(profile.migrations.target_key.split(".")))
    written = dig(files.values(target.path), *target.pointer)
    return Migrations(
        folder,
        dict(sorted(scripts.items())),
        int(written) if _NUMBER.fullmatch(str(written)) else None,
        None if written is None else target,
    )
