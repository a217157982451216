"""The App's manifest, `app.yaml`."""

from pathlib import Path
from typing import Any

import yaml


def manifest() -> dict[str, Any]:
    # A wheel has it beside this module, and a checkout at its root.
    here = Path(__file__)
    file = next(filter(Path.exists, (here.with_name("app.yaml"), here.parents[2] / "app.yaml")))
    return dict(yaml.safe_load(file.read_bytes()))
