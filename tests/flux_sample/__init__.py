"""A small, sound Flux repository for tests to break. The cluster `prod` has `certs`, and `shop` after it."""

import json
import shutil
from pathlib import Path

from tests.sample import Sample

CERTS, SHOP = "clusters/prod/certs.yaml", "clusters/prod/shop.yaml"
RELEASE = "infrastructure/certs/release.yaml"
OVERLAY = "apps/shop/kustomization.yaml"


class FluxSample(Sample):
    def __init__(self, path):
        self.path = Path(path)
        shutil.copytree(Path(__file__).with_name("repository"), self.path)
        self.git("init", "--initial-branch=main")
        self.commit("Add the fleet")

    def add(self, path, *objects):
        self.write(path, "\n---\n".join(map(json.dumps, objects)))


def resource(api_version, kind, name, namespace="flux-system", **fields):
    metadata = {"name": name, "namespace": namespace}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}


def source(kind, name, **spec):
    return resource("source.toolkit.fluxcd.io/v1", kind, name, spec=spec)


def kustomization(name, path, **spec):
    own = {"path": path, "prune": True, "sourceRef": {"kind": "GitRepository", "name": "flux-system"}}
    return resource("kustomize.toolkit.fluxcd.io/v1", "Kustomization", name, spec=own | spec)


def helm_release(name, **spec):
    return resource("helm.toolkit.fluxcd.io/v2", "HelmRelease", name, spec=spec)
