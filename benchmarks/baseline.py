"""What a team would script: `helm template` for every installed release, two at a time."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import Cost, now
from bot import pipeline
from bot.layouts.values import release_values
from bot.render.cluster import Cluster
from bot.render.helm import find_helm
from rules.model.release import Render, Role


def plain_helm(clone: Path, revision: str, cache_dir: Path) -> Cost:
    """Only Helm is timed. The checkout and the values are made beforehand, and a render may fail."""
    platform = pipeline.render(pipeline.Request(repo=clone, head=revision, cache_dir=cache_dir))
    commands: list[list[str | Path]] = []
    with TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", revision], cwd=clone, capture_output=True, check=True)
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        for preset in platform.presets.values():
            cluster = Cluster(preset.given_apis, preset.local, Render(preset.given_objects))
            for release in preset.releases.values():
                if release.role is Role.INSTALLED and release.chart and not release.failure:
                    values = Path(folder, f"values-{len(commands)}.json")
                    values.write_text(json.dumps(release_values(release, cluster)))
                    files = [f"--values={each}" for each in (*release.chart.values_files, values)]
                    where = release.target.name, release.chart.path, f"--namespace={release.target.namespace}"
                    commands.append([find_helm(), "template", *where, "--include-crds", *files])
        before = now()
        with ThreadPoolExecutor(2) as pool:
            list(
                pool.map(
                    lambda command: subprocess.run(command, cwd=folder, capture_output=True).returncode,
                    commands,
                )
            )
        return now() - before
