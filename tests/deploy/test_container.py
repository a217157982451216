"""What can be checked without a Docker daemon."""

import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

from bot.tools import installed

PROJECT = Path(__file__).parents[2]
COMPOSE_VERSION = "5.5.1"


def test_compose_accepts_its_file(tmp_path):
    compose = installed("docker-compose", COMPOSE_VERSION) / "docker-compose"
    command = [compose, "--file", PROJECT / "deploy/compose.yaml", "config", "--format=json"]
    config = json.loads(subprocess.check_output(command, env={"HOME": str(tmp_path)}))
    service = config["services"]["cozybot"]
    assert Path(service["build"]["context"], service["build"]["dockerfile"]).is_file()
    assert set(service["environment"].values()) == {each["target"] for each in service["secrets"]}
    assert config["secrets"]["app.pem"]["file"] == "/etc/cozybot/app.pem"
    assert [each["host_ip"] for each in service["ports"]] == ["127.0.0.1"]


def test_the_build_gets_what_it_reads_and_no_key():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    named = re.findall(r"/source/(\S+)", (PROJECT / "deploy/Dockerfile").read_text())
    needed = {
        "pyproject.toml",
        project["project"]["readme"],
        *wheel["packages"],
        *wheel["force-include"],
        *named,
    }
    lines = (PROJECT / ".dockerignore").read_text().splitlines()
    assert "*" in lines
    assert {line[1:] for line in lines if line.startswith("!")} == needed


def test_the_copied_tools_run_by_themselves(tmp_path):
    subprocess.run([sys.executable, "-m", "deploy.copy_tools", tmp_path], cwd=PROJECT, check=True)
    named = re.findall(r"COZYBOT_\w+=/opt/cozybot/bin/(\w+)", (PROJECT / "deploy/Dockerfile").read_text())
    assert sorted(each.name for each in tmp_path.iterdir()) == named == ["helm", "kustomize"]
    for name in named:
        assert re.search(rb"\d+\.\d+", subprocess.check_output([tmp_path / name, "version"], env={}))
