"""Each field of each sound object is broken in several ways, and a real API server gives its verdict."""

import copy
import time
from pathlib import Path

import pytest
import yaml

from bot.render.manifests import manifest
from bot.schemas import kubernetes_schemas
from rules.manifest.validation import built_in_faults, custom_faults
from rules.manifest.validation.fault import Flaw
from rules.model.manifest import dig
from tests.peers.kubernetes import KUBERNETES_VERSION

*OBJECTS, CRD = yaml.safe_load_all(Path(__file__).with_name("objects.yaml").read_text())
ABSENT = object()
REPLACEMENTS = (ABSENT, None, "Not valid!", "", 7, 1.5, 2**40, True, [], {})


def places(value, pointer=()):
    yield pointer, value
    children = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for step, child in children:
        yield from places(child, (*pointer, step))


def edits(body):
    for pointer, value in places(body):
        if isinstance(value, dict):
            yield from (((*pointer, "extra"), each) for each in ("text", None))
        if isinstance(value, list):
            yield pointer, value * 2
        # These make up the request's address.
        if pointer not in ((), ("apiVersion",), ("kind",), ("metadata",), ("metadata", "name")):
            yield from ((pointer, each) for each in REPLACEMENTS)
    yield from (
        (("metadata", "name"), name) for name in ("Upper", "a.b", "a-", "a" * 53, "a" * 64, "a" * 254)
    )
    yield from (
        (("metadata", "labels"), {key: "a"}) for key in ("a b", "A.example/b", "a.example/B", "a/b/c")
    )


def edited(body, pointer, value):
    body = copy.deepcopy(body)
    if value is ABSENT:
        del dig(body, *pointer[:-1])[pointer[-1]]
    else:
        dig(body, *pointer[:-1])[pointer[-1]] = value
    return body


def faults(body):
    schemas, rendered = kubernetes_schemas(KUBERNETES_VERSION), manifest(body, "")
    if body["kind"] == "Widget":
        return custom_faults(rendered, CRD, schemas)
    return built_in_faults(rendered, schemas)


@pytest.fixture(scope="module")
def server(kubernetes):
    assert faults(CRD) == []
    kubernetes.apply(CRD).raise_for_status()
    deadline = time.monotonic() + 30
    while not kubernetes.http.get("/apis/validation.acme.example/v1").is_success:
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return kubernetes


@pytest.mark.parametrize("sound", OBJECTS, ids=lambda body: body["kind"])
def test_we_reject_what_it_rejects_and_nothing_more(server, sound):
    assert faults(sound) == []
    server.apply(sound, dryRun="All", fieldValidation="Strict").raise_for_status()
    disagreements = []
    for pointer, value in edits(sound):
        body = edited(sound, pointer, value)
        answer, found = server.apply(body, dryRun="All", fieldValidation="Strict"), faults(body)
        rejected = [fault for fault in found if fault.flaw is not Flaw.DROPPED]
        if answer.is_success:
            kept = [fault for fault in found if dig(answer.json(), *fault.pointer) is not None]
            if rejected or kept:
                disagreements.append(f"{pointer} = {value!r}: accepted, but we say {found}")
        # 422 on one of Kubernetes' own types comes from checks in its code, which no schema describes.
        elif not rejected and (answer.status_code != 422 or sound["kind"] == "Widget"):
            disagreements.append(f"{pointer} = {value!r}: {answer.json()['message'][-170:]}")
    assert not disagreements, "\n".join(disagreements)


DEPLOYMENT, _, _, CRON_JOB, SERVICE, *_ = OBJECTS
POD = ("spec", "template", "spec")


@pytest.mark.parametrize(
    ("sound", "pointer", "value"),
    [
        (DEPLOYMENT, ("metadata", "labels", "tier"), "a" * 64),
        (DEPLOYMENT, ("metadata", "name"), "Upper"),
        (DEPLOYMENT, ("spec", "selector"), ABSENT),
        (DEPLOYMENT, ("spec", "template", "metadata", "labels", "app"), "other"),
        (DEPLOYMENT, (*POD, "containers", 0, "name"), ABSENT),
        (DEPLOYMENT, (*POD, "volumes", 0, "name"), "other"),
        (CRON_JOB, ("metadata", "name"), "a" * 53),
        (CRON_JOB, ("spec", "jobTemplate", *POD, "restartPolicy"), ABSENT),
        (SERVICE, ("metadata", "name"), "a.b"),
        (SERVICE, ("spec", "ports", 0, "port"), ABSENT),
    ],
)
def test_the_commonest_checks_in_its_code_are_made_too(server, sound, pointer, value):
    body = edited(sound, pointer, value)
    assert server.apply(body, dryRun="All").status_code == 422
    assert [fault.flaw for fault in faults(body)] == [Flaw.VALUE]
