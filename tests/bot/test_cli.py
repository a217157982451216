import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.sample import ROOT, faults


@pytest.fixture
def cozybot(sample, render_cache):
    def run(*arguments, **environment):
        command = [Path(sys.executable).with_name("cozybot"), *arguments, f"--cache-dir={render_cache}"]
        environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[2]), **environment}
        return subprocess.run(command, cwd=sample.path, env=environment, capture_output=True, text=True)

    return run


def test_a_clean_change_passes_without_colours_or_progress(sample, cozybot):
    faults.tolerate_everything(sample)
    done = cozybot("check", "--base=main")
    assert (done.returncode, done.stderr, "\x1b" in done.stdout) == (0, "", False)
    assert "tolerates everything" in done.stdout


def test_a_blocking_finding_exits_with_1(sample, cozybot):
    faults.depend_on_optional(sample)
    done = cozybot("check", "--base=main", "--format=json")
    assert (done.returncode, json.loads(done.stdout)["conclusion"]) == (1, "failure")
    assert cozybot("audit").returncode == 1
    assert cozybot("audit", "--rev=main").returncode == 0


def test_render_gives_the_same_objects_in_both_formats_and_no_secret(sample, cozybot):
    strings = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {a: "y", b: "1e3", c: "="}\n'
    sample.template("certs", "strings.yaml", strings)
    releases = json.loads(cozybot("render", "--preset=hosted", "--format=json").stdout)["releases"]
    objects = [each for release in releases for each in release["objects"]]
    text = cozybot("render", "--preset=hosted").stdout
    assert list(yaml.safe_load_all(text)) == objects
    assert "a: 'y'" in text
    assert {release["preset"] for release in releases} == {"hosted"}
    secrets = [each.get("data") or each["stringData"] for each in objects if each["kind"] == "Secret"]
    assert {value for data in secrets for value in data.values()} == {"(hidden)"}


def test_render_fails_where_a_release_does(sample, cozybot):
    sample.template("certs", "broken.yaml", "{{ nosuch }}")
    done = cozybot("render")
    assert (done.returncode, "release acme-certs/certs" in done.stderr) == (1, True)


def broken_config(sample):
    sample.write(".cozybot.yaml", "options:\n  budgte: 3\n")
    sample.commit()


def no_platform(sample):
    sample.remove(ROOT)
    sample.commit()


@pytest.mark.parametrize(
    ("prepare", "arguments", "environment", "message"),
    [
        (None, ["check", "--base=nosuch"], {}, "There is no commit 'nosuch'"),
        (None, ["check", "--base=--all"], {}, "There is no commit '--all'"),
        (None, ["check", "--base=main", "--repo=nowhere"], {}, "There is no folder nowhere"),
        (None, ["check", "--base=main", "--repo=.."], {}, "not a git repository"),
        (None, ["check", "--base=main", "--repo=.git"], {}, "must be run in a work tree"),
        (None, ["render", "--preset=edge"], {}, "This commit has full, hosted"),
        (None, ["render"], {"COZYBOT_HELM": "/no/helm"}, "COZYBOT_HELM is /no/helm"),
        (None, ["render", "--offline"], {"XDG_CACHE_HOME": "/no/cache"}, "--offline forbids"),
        (broken_config, ["check", "--base=main"], {}, "line 2: there is no setting `options.budgte`"),
        (no_platform, ["check", "--base=main"], {}, "has no platform"),
    ],
)
def test_bad_input_gets_one_line_and_exits_with_2(sample, cozybot, prepare, arguments, environment, message):
    if prepare:
        prepare(sample)
    done = cozybot(*arguments, **environment)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert message in done.stderr
