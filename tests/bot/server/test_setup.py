"""`cozybot setup` and `cozybot doctor`, against an Enterprise Server with its own certificate."""

import html
import os
import re
import ssl
import stat
import subprocess
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import httpx
import pytest
from cryptography import x509
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, load_pem_private_key

from bot.github.host import Host
from bot.setup.doctor import examine
from tests.loopback.auth import MANIFEST, private_key
from tests.loopback.github import LoopbackGitHub
from tests.loopback.registry import CONVERT
from tests.loopback.server import COZYBOT, Server

PUBLIC_URL = "https://cozybot.example.com"


@pytest.fixture
def ca_file(tmp_path):
    key = load_pem_private_key(private_key().encode(), None)
    name, now, day = x509.Name.from_rfc4514_string("CN=loopback"), datetime.now(UTC), timedelta(days=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    address = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    certificate = builder.add_extension(address, critical=False).sign(key, SHA256())
    (tmp_path / "key.pem").write_text(private_key())
    (tmp_path / "ca.pem").write_bytes(certificate.public_bytes(Encoding.PEM))
    return tmp_path / "ca.pem"


@pytest.fixture
def github(tmp_path, ca_file, monkeypatch):
    for name in [name for name in os.environ if name.startswith("COZYBOT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(ca_file, tmp_path / "key.pem")
    with LoopbackGitHub(tmp_path / "github", tls) as github:
        yield github
    assert github.violations == []


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "my credentials"


@pytest.fixture
def browser(ca_file):
    with httpx.Client(verify=ssl.create_default_context(cafile=ca_file), follow_redirects=True) as browser:
        yield browser


@pytest.fixture
def setup(github, ca_file, folder):
    @contextmanager
    def setup():
        command = [COZYBOT, "setup", "--url", PUBLIC_URL, "--org", "acme", "--no-browser", "--output", folder]
        command += ["--github-url", github.origin, "--ca-file", ca_file]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ) as process:
            try:
                yield process
            finally:
                process.kill()

    return setup


def confirm(browser, process):
    start = re.search(r"http://\S+", process.stdout.readline())[0]
    assert (
        browser.get(start.partition("?")[0], params={"code": "theirs", "state": "guess"}).status_code == 403
    )
    action, manifest = map(html.unescape, re.findall(r'(?:action|value)="([^"]*)"', browser.get(start).text))
    return browser.post(action, data={"manifest": manifest})


def test_setup_writes_private_credentials_that_doctor_accepts(github, setup, browser, folder, monkeypatch):
    with setup() as process:
        assert "/installations/new" in confirm(browser, process).text
        said = process.stdout.read()
        assert process.wait() == 0

    assert github.calls[0].path == "/organizations/acme/settings/apps/new"
    assert github.app.webhook_url == f"{PUBLIC_URL}/webhook"
    assert github.app.access["permissions"] == MANIFEST["default_permissions"]
    modes = {file.name: stat.S_IMODE(file.stat().st_mode) for file in folder.iterdir()}
    assert modes == {"app.pem": 0o600, "cozybot.env": 0o600}
    assert github.app.webhook_secret not in said

    monkeypatch.setenv("COZYBOT_ENV_FILE", str(folder / "cozybot.env"))
    doctor = subprocess.run([COZYBOT, "doctor"], capture_output=True, text=True)
    assert (doctor.returncode, [line.split()[0] for line in doctor.stdout.splitlines()]) == (0, ["ok"] * 7)

    with setup() as process:
        assert "exists already" in process.stdout.read()
        assert process.wait() == 2


def test_a_refused_code_ends_setup_with_the_reason(github, setup, browser, folder):
    github.fail(CONVERT, 404)

    with setup() as process:
        confirm(browser, process)
        assert "Could not get the App's credentials. GitHub answered 404" in process.stdout.read()
        assert (process.wait(), list(folder.iterdir())) == (2, [])


def test_the_server_reviews_over_a_private_certificate(github, ca_file, platform, tmp_path):
    with Server(github, tmp_path / "server", COZYBOT_CA_FILE=str(ca_file)) as server:
        pull = github.add_repository("acme/platform", platform.path).open_pull("edit_readme")
        server.wait_until_idle()

    assert pull.conclusions == ["success"]


def test_doctor_names_each_problem(github, ca_file, tmp_path, monkeypatch):
    def problems(**settings):
        with monkeypatch.context() as patch:
            for name, value in (sound | settings).items():
                patch.setenv(name, value)
            return {subject: detail for state, subject, detail in examine() if state != "ok"}

    sound = Server(github, tmp_path, COZYBOT_CA_FILE=str(ca_file)).environment
    (tmp_path / "app.pem").chmod(0o600)
    github.app.webhook_url = f"{PUBLIC_URL}/webhook"
    (tmp_path / "git").write_text("#!/bin/sh\necho git version 2.34.1\n")
    (tmp_path / "git").chmod(0o755)

    assert problems() == {}
    assert "2.34.1 is too old" in problems(PATH=str(tmp_path))["git"]
    assert "not a program" in problems(COZYBOT_HELM=str(tmp_path / "helm"))["Helm"]
    assert "COZYBOT_APP_ID is not set" in problems(COZYBOT_APP_ID="")["Settings"]
    assert "401" in problems(COZYBOT_APP_ID="1")["Credentials"]
    assert "CERTIFICATE_VERIFY_FAILED" in problems(COZYBOT_CA_FILE="")["Credentials"]
    assert f"should probably be {github.api_url}" in problems(COZYBOT_GITHUB_URL=github.origin)["Credentials"]
    github.violations.clear()

    github.app.access["permissions"]["contents"] = "write"
    github.app.installations[0]["permissions"]["checks"] = "read"
    github.app.installations[0]["events"].remove("push")
    found = problems()
    assert found["Permissions"] == "It does not need contents (write)."
    assert found["Installation on acme"].startswith("It lacks checks (write), the event push.")

    github.app.installations.clear()
    assert "/installations/new" in problems()["Installations"]


@pytest.mark.parametrize(
    ("web", "api"),
    [
        ("https://github.com", "https://api.github.com"),
        ("https://acme.ghe.com", "https://api.acme.ghe.com"),
        ("https://api.example.com:8443", "https://api.example.com:8443/api/v3"),
    ],
)
def test_either_address_of_a_github_gives_the_other(web, api):
    assert (Host.at(web).api_url, Host.at(api).api_url, Host(api).web_url) == (api, api, web)
