"""Edits to the sample that the upgrade rules' tests share."""

import subprocess

import yaml

from rules.rule import Level
from tests.sample import MIGRATIONS, ROOT

CERTIFICATES = "packages/system/certs/crds/certificates.yaml"
CACHE = "packages/apps/cache"
DASHBOARD = "packages/system/dashboard/templates/deployment.yaml"
PACKAGES = f"{ROOT}/templates/packages.yaml"


def migrate(sample, script):
    sample.write(f"{MIGRATIONS}/3", f"{script}\nstamp_cozystack_version 4\n")
    sample.replace(f"{ROOT}/values.yaml", "targetVersion: 3", "targetVersion: 4")


def document(api_version, kind, name, annotations=None, **fields):
    metadata = {"name": name, **({"annotations": annotations} if annotations else {})}
    return yaml.safe_dump({"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields})


def claim(name="data", annotations=None):
    spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    return document("v1", "PersistentVolumeClaim", name, annotations, spec=spec)


def job(name, command, annotations=None, **spec):
    container = {"name": "main", "image": "acme/kubectl:1", "command": command}
    template = {"spec": {"restartPolicy": "Never", "containers": [container]}}
    return document("batch/v1", "Job", name, annotations, spec={"template": template, **spec})


def hook(script, when="pre-upgrade"):
    return job("fix", ["sh", "-c", script], {"helm.sh/hook": when})


def widgets(annotations=None, versions=None, **properties):
    """A CRD. `versions` gives each name its `served` and `storage`."""
    schema = {"type": "object", "properties": {"spec": {"type": "object", "properties": properties}}}
    spec = {
        "group": "acme.example",
        "scope": "Namespaced",
        "names": {"kind": "Widget", "plural": "widgets"},
        "versions": [
            {"name": name, "served": served, "storage": storage, "schema": {"openAPIV3Schema": schema}}
            for name, (served, storage) in (versions or {"v1": (True, True)}).items()
        ],
    }
    kind = "apiextensions.k8s.io/v1", "CustomResourceDefinition"
    return document(*kind, "widgets.acme.example", annotations, spec=spec)


def rewrite(sample, old, new, package="engine"):
    """Commit a template, and then change it, or remove it where `new` is None."""
    path = sample.template(package, "subject.yaml", old)
    sample.commit()
    sample.write(path, new or "")
    return path


def assert_skeleton_handles(sample, review, finding):
    """The script that a finding offers is valid shell, and settles that finding."""
    subprocess.run(["sh", "-n"], input=finding.edit, text=True, check=True)
    sample.write(f"{MIGRATIONS}/3", finding.edit)
    sample.replace(f"{ROOT}/values.yaml", "targetVersion: 3", "targetVersion: 4")
    report = review.report()
    found = [each for each in report.findings if each.rule.startswith((finding.rule, "migration/"))]
    assert [(each.level, each.message.partition(".")[0]) for each in found] == [
        (Level.NOTE, "Handled by migration 3")
    ]
