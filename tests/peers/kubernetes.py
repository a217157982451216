"""A real kube-apiserver and etcd on loopback."""

import secrets
import socket
import ssl
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress

import httpx
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from bot.tools import installed

KUBERNETES_VERSION = "1.34.3"
ETCD_VERSION = "3.4.16"
START_SECONDS = 90


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def kubernetes_program(name):
    return installed("kubernetes-server", KUBERNETES_VERSION) / name


@contextmanager
def running(command, log):
    with log.open("wb") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


class ApiServer:
    def __init__(self, folder, port, token):
        self.folder, self.token, self.url = folder, token, f"https://127.0.0.1:{port}"
        self.certificate = folder / "apiserver.crt"
        self.http = None

    def wait_until_ready(self, process):
        deadline = time.monotonic() + START_SECONDS
        while time.monotonic() < deadline and process.poll() is None:
            with suppress(OSError, httpx.TransportError):
                self.http = self.http or httpx.Client(
                    base_url=self.url,
                    headers={"Authorization": f"Bearer {self.token}"},
                    verify=ssl.create_default_context(cafile=self.certificate),
                    timeout=30,
                    trust_env=False,
                )
                if self.http.get("/readyz").is_success:
                    return
            time.sleep(0.1)
        raise RuntimeError((self.folder / "apiserver.log").read_text()[-2000:])

    def resources(self):
        """Each served type, as its API version and its discovery entry."""
        groups = self.http.get("/apis").json()["groups"]
        for api_version in ["v1", *(each["groupVersion"] for group in groups for each in group["versions"])]:
            listed = self.http.get(_prefix(api_version)).json()["resources"]
            yield from ((api_version, each) for each in listed if "/" not in each["name"])

    def path(self, body):
        listed = self.http.get(_prefix(body["apiVersion"])).json()["resources"]
        resource = next(each for each in listed if each["kind"] == body["kind"] and "/" not in each["name"])
        scope = (
            f"/namespaces/{body['metadata'].get('namespace', 'default')}" if resource["namespaced"] else ""
        )
        return f"{_prefix(body['apiVersion'])}{scope}/{resource['name']}/{body['metadata']['name']}"

    def apply(self, body, **params):
        """Server-side apply, as Flux does it."""
        return self.http.patch(
            self.path(body),
            json=body,
            params={"fieldManager": "helm-controller", "force": "true", **params},
            headers={"Content-Type": "application/apply-patch+yaml"},
        )


def _prefix(api_version):
    return "/api/v1" if api_version == "v1" else f"/apis/{api_version}"


@contextmanager
def api_server(folder):
    client, peer = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
    port, token = free_port(), secrets.token_hex(16)
    (folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
    key = ec.generate_private_key(ec.SECP256R1())
    pem = (
        serialization.Encoding.PEM,
        serialization.PrivateFormat.TraditionalOpenSSL,
        serialization.NoEncryption(),
    )
    (folder / "accounts.key").write_bytes(key.private_bytes(*pem))
    etcd = [
        installed("etcd", ETCD_VERSION) / "etcd",
        f"--data-dir={folder}/etcd",
        f"--listen-client-urls={client}",
        f"--advertise-client-urls={client}",
        f"--listen-peer-urls={peer}",
        "--unsafe-no-fsync",
    ]
    apiserver = [
        kubernetes_program("kube-apiserver"),
        f"--etcd-servers={client}",
        f"--cert-dir={folder}",
        f"--secure-port={port}",
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        "--endpoint-reconciler-type=none",
        "--service-cluster-ip-range=10.96.0.0/16",
        f"--token-auth-file={folder}/tokens.csv",
        f"--service-account-key-file={folder}/accounts.key",
        f"--service-account-signing-key-file={folder}/accounts.key",
        "--service-account-issuer=https://issuer.invalid",
        # No controller runs here to create service accounts or to lift the taint from a new node.
        "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition",
        "--allow-privileged",
    ]
    with ExitStack() as stack:
        stack.enter_context(running(etcd, folder / "etcd.log"))
        server = ApiServer(folder, port, token)
        server.wait_until_ready(stack.enter_context(running(apiserver, folder / "apiserver.log")))
        stack.callback(server.http.close)
        yield server
