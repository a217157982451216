"""What `cozybot render` prints."""

from collections.abc import Iterator
from json import dumps

import msgspec

from bot.reports.manifests import has_secret, shown
from bot.reports.yaml_writer import as_yaml
from rules.model.platform import Platform


def rendered_json(platform: Platform) -> str:
    releases = [
        {
            "preset": preset.name,
            "namespace": release.key.namespace,
            "name": release.key.name,
            "role": release.role,
            "error": release.failure and release.failure.reason,
            "objects": [
                shown(each) if has_secret(each) else msgspec.Raw(each.json) for each in release.objects
            ],
        }
        for preset in platform.presets.values()
        for release in preset.releases.values()
    ]
    return msgspec.json.encode({"releases": releases}).decode() + "\n"


def rendered_yaml(platform: Platform) -> Iterator[str]:
    # Presets share most of their objects, and writing YAML is slow.
    written: dict[str, str] = {}
    for preset in platform.presets.values():
        for release in preset.releases.values():
            for each in release.objects:
                if each.digest not in written:
                    written[each.digest] = as_yaml(shown(each))
                origin = dumps({"preset": preset.name, "release": str(release), "template": each.template})
                yield f"---\n# {origin}\n{written[each.digest]}"
