"""Reads a commit's migration scripts."""

import re
from contextlib import suppress

from bot.layouts.layout import Layout
from rules.model.location import Location
from rules.model.manifest import dig
from rules.model.platform import Migrations, Script
from rules.model.release import Chart


def read_migrations(layout: Layout) -> Migrations:
    tree, profile = layout.tree, layout.profile
    folder = next((each for each in profile.migrations.folders if tree.is_folder(each)), None)
    if folder is None:
        return Migrations()
    names = [name for name in tree.names(folder) if re.fullmatch(r"0|[1-9][0-9]{0,8}", name)]
    paths = {int(name): f"{folder}/{name}" for name in names if tree.is_file(f"{folder}/{name}")}
    texts = (data.decode("utf-8-sig", errors="replace") for data in tree.read_all(list(paths.values())))
    scripts = {number: Script(path, text) for (number, path), text in zip(paths.items(), texts, strict=True)}
    pointer = tuple(profile.migrations.target_key.split("."))
    written = dig(layout.values(Chart(profile.root_chart)), *pointer)
    target = None
    with suppress(ValueError):
        target = int(str(written))
    location = None if written is None else Location(f"{profile.root_chart}/values.yaml", pointer)
    return Migrations(folder, dict(sorted(scripts.items())), target, location)
