"""The action's own script, on a checkout like the one that actions/checkout makes."""

import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

from tests.sample import ROOT, faults

PROJECT = Path(__file__).parents[2]
ACTION = yaml.safe_load((PROJECT / "deploy/action/action.yml").read_text())


@pytest.fixture
def action(sample, tmp_path, render_cache):
    # In place of the install step: an environment that finds this project and its libraries.
    venv = tmp_path / "cozybot/venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    (next(venv.glob("lib/*/site-packages")) / "project.pth").write_text("\n".join([str(PROJECT), *sys.path]))
    (tmp_path / "cozybot/cache").symlink_to(render_cache)
    files = {name: tmp_path / name for name in ("GITHUB_EVENT_PATH", "GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT")}
    (script,) = (step["run"] for step in ACTION["runs"]["steps"] if step.get("id") == "check")

    def run(event, *clone_options):
        sample.git("clone", *clone_options, sample.path.as_uri(), str(tmp_path / "checkout"))
        files["GITHUB_EVENT_PATH"].write_text(json.dumps(event))
        files["GITHUB_OUTPUT"].touch()
        done = subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script],
            cwd=tmp_path / "checkout",
            env={**os.environ, **files, "RUNNER_TEMP": tmp_path},
            capture_output=True,
            text=True,
        )
        assert done.stderr == ""
        return SimpleNamespace(
            status=done.returncode,
            log=done.stdout.splitlines(),
            summary=files["GITHUB_STEP_SUMMARY"].read_text(),
            outputs=dict(line.split("=", 1) for line in files["GITHUB_OUTPUT"].read_text().splitlines()),
        )

    return run


def pull_request(sample, fault):
    sample.branch("topic")
    fault(sample)
    head = sample.commit()
    return {"pull_request": {"base": {"ref": "main"}, "head": {"sha": head}, "labels": [], "body": None}}


def test_a_faulty_pull_request_fails_with_a_summary_annotations_and_files(sample, action):
    run = action(pull_request(sample, faults.depend_on_optional))
    source = f"{ROOT}/sources/dashboard.yaml"
    place = f"file={source},line={sample.line_of(source, 'acme.backup')}"
    assert run.status == 1
    assert run.log[0].startswith(f"::error title=graph/missing-package,{place}::Package `acme.backup`")
    assert any(line.startswith("::warning title=policy/release-note::") for line in run.log)
    assert run.summary.startswith("## ❌ Blocked: 1 error")
    assert "/cozy waive" not in run.summary
    assert run.outputs.keys() == ACTION["outputs"].keys()
    assert (
        json.loads(Path(run.outputs["json"]).read_text())["conclusion"]
        == run.outputs["conclusion"]
        == "failure"
    )


def test_the_pull_requests_own_python_is_not_imported(sample, action):
    run = action(pull_request(sample, lambda s: s.write("bot/__init__.py", "raise SystemExit(7)")))
    assert (run.status, run.log) == (0, ["Passed: nothing found"])


def test_a_merge_group_is_checked_without_a_description(sample, action):
    base = sample.git("rev-parse", "HEAD")
    faults.add_edge(sample)
    run = action(
        {"merge_group": {"base_sha": base, "head_sha": sample.commit(), "base_ref": "refs/heads/main"}}
    )
    assert (run.status, [line for line in run.log if line.startswith("::warning")]) == (0, [])
    assert "```mermaid" in run.summary


def test_a_shallow_checkout_is_no_verdict(sample, action):
    run = action(pull_request(sample, faults.add_edge), "--depth=1")
    assert (run.status, run.outputs) == (2, {})
    assert run.log[0].startswith("::error title=cozybot could not check::")
    assert "shallow" in run.summary


def test_another_event_is_refused(action):
    run = action({"ref": "refs/heads/main"})
    assert run.status == 2
    assert "events only" in run.log[0]
