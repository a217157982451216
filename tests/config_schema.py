"""Writes the JSON Schema of `.cozybot.yaml` from the profile's types. Run it with `make schema`."""

import inspect
import json
import re
from pathlib import Path

import msgspec

from rules.model.profile import Profile
from rules.model.profile.section import Section

FILE = Path(__file__).parent.parent / "docs/cozybot.schema.json"


def schema():
    generated = msgspec.json.schema(Profile)
    for section in Section.__subclasses__():
        properties = generated["$defs"].get(section.__name__, {}).get("properties", {})
        comments = _comments(section)
        for field in msgspec.structs.fields(section) if properties else ():
            # What holds when a key is left out is the shipped profile's value, not the type's default.
            properties[field.encode_name].pop("default", None)
            if field.name in comments:
                properties[field.encode_name]["description"] = comments[field.name]
    root = generated["$defs"].pop("Profile")
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **root,
        "title": ".cozybot.yaml",
        "description": "Settings of cozybot. They merge over the profile that ships for the repository.",
        "$defs": dict(sorted(generated["$defs"].items())),
    }


def text():
    return json.dumps(schema(), indent=2) + "\n"


def _comments(section):
    """The comment above each field, which an editor then shows."""
    found = re.findall(r"((?:^    # .*\n)+)    (\w+):", inspect.getsource(section), re.MULTILINE)
    return {name: " ".join(line[6:] for line in comment.splitlines()) for comment, name in found}


if __name__ == "__main__":
    FILE.write_text(text())
