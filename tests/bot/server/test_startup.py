import socket
import subprocess

import pytest
from cryptography.hazmat.primitives.asymmetric import ed25519
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from bot.errors import CozybotError
from bot.server.settings import load_settings
from bot.server.storage import claim_storage
from tests.loopback.server import COZYBOT, Server


@pytest.fixture
def environment(github, tmp_path, monkeypatch):
    for name, value in Server(github, tmp_path).environment.items():
        monkeypatch.setenv(name, value)
    return monkeypatch


def refusal(port=0):
    command = [COZYBOT, "serve", "--host", "127.0.0.1", "--port", str(port)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == 2
    assert "Traceback" not in done.stderr
    return " ".join(done.stderr.split())


def test_it_does_not_start_without_a_secret(environment):
    environment.delenv("COZYBOT_WEBHOOK_SECRET")

    assert "COZYBOT_WEBHOOK_SECRET is not set" in refusal()


def test_it_does_not_start_on_a_taken_port(environment):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in refusal(taken.getsockname()[1])


def test_it_does_not_start_without_its_database(environment, tmp_path):
    environment.setenv("COZYBOT_DATABASE_URL", f"sqlite:///{tmp_path}/missing/jobs.sqlite")

    assert "COZYBOT_DATABASE_URL" in refusal()


@pytest.mark.parametrize(
    ("name", "value", "problem"),
    [
        ("COZYBOT_WEBHOOK_SECRET", "", "is not set"),
        ("COZYBOT_WEBHOOK_SECRET", " \n", "blank"),
        ("COZYBOT_ALLOWED_OWNERS", "acme, acme/platform", "'acme/platform' is not the name"),
        ("COZYBOT_WORKERS", "0", "greater than"),
        ("COZYBOT_APP_ID", "cozybot", "integer"),
        ("COZYBOT_GITHUB_URL", "github.example.com", "URL"),
        ("COZYBOT_PRIVATE_KEY_FILE", "missing.pem", "No such file"),
    ],
)
def test_a_bad_setting_is_named(environment, name, value, problem):
    environment.setenv(name, value)

    with pytest.raises(CozybotError, match=f"{name}.*{problem}"):
        load_settings().private_key()


def test_the_key_must_be_an_rsa_key(environment):
    settings = load_settings()
    other = ed25519.Ed25519PrivateKey.generate().private_bytes(
        Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()
    )

    for content, problem in ((b"\xff nonsense", "PEM format"), (other, "not an RSA key")):
        settings.private_key_file.write_bytes(content)
        with pytest.raises(CozybotError, match=problem):
            settings.private_key()


def test_a_data_folder_has_one_server_at_a_time(server):
    with pytest.raises(CozybotError, match="another cozybot server"), claim_storage(server.data_dir, 1):
        pass


def test_the_executor_id_belongs_to_the_data_folder(tmp_path):
    def executor_id(folder):
        with claim_storage(tmp_path / folder, 1) as storage:
            return storage.executor_id

    assert executor_id("one") == executor_id("one") != executor_id("two")
