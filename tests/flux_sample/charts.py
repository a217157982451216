"""An OCI registry and a Helm repository on loopback."""

import hashlib
import io
import json
import tarfile
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

TOKEN = "anonymous"


def packed(version):
    """The sample's chart without its CRD."""
    chart, buffer = Path(__file__).with_name("repository") / "charts/certs", io.BytesIO()
    files = {name: (chart / name).read_bytes() for name in ("values.yaml", "templates/settings.yaml")}
    files["Chart.yaml"] = f"apiVersion: v2\nname: widget\nversion: {version}\n".encode()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(f"widget/{name}")
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


class ChartHost(ThreadingHTTPServer):
    """Has the chart `widget` in a Helm repository at `/charts`, and in a registry as `acme/widget`."""

    def __init__(self, address):
        super().__init__((address, 0), _Handler)
        self.host = f"{address}:{self.server_port}"
        self.realm = f"http://{self.host}/token"
        self.requests, self.redirects = [], {}
        self.files = {"/token": json.dumps({"token": TOKEN}).encode()}
        self._entries = []

    def publish(self, version):
        archive = packed(version)
        digest = hashlib.sha256(archive).hexdigest()
        self._entries.append({"version": version, "urls": [f"widget-{version}.tgz"], "digest": digest})
        layer = {
            "mediaType": "application/vnd.cncf.helm.chart.content.v1.tar+gzip",
            "digest": f"sha256:{digest}",
        }
        documents = {
            "/charts/index.yaml": {"entries": {"widget": self._entries}},
            "/v2/acme/widget/tags/list": {"tags": ["latest", *(each["version"] for each in self._entries)]},
            f"/v2/acme/widget/manifests/{version}": {"layers": [layer]},
        }
        self.files |= {path: json.dumps(document).encode() for path, document in documents.items()}
        self.files[f"/charts/widget-{version}.tgz"] = archive
        self.files[f"/v2/acme/widget/blobs/sha256:{digest}"] = archive


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        host, path = self.server, self.path.partition("?")[0]
        host.requests.append(path)
        status, headers, body = 200 if path in host.files else 404, {}, host.files.get(path, b"")
        if path.startswith("/v2/") and self.headers["Authorization"] != f"Bearer {TOKEN}":
            status, headers, body = (
                401,
                {"WWW-Authenticate": f'Bearer realm="{host.realm}",service="charts"'},
                b"",
            )
        elif path in host.redirects:
            status, headers, body = 302, {"Location": host.redirects[path]}, b""
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def chart_host(address="127.0.0.1", tls=None):
    with ChartHost(address) as host:
        if tls:
            host.socket = tls.wrap_socket(host.socket, server_side=True)
        for version in "1.0.0", "1.2.0", "2.0.0":
            host.publish(version)
        threading.Thread(target=host.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield host
        finally:
            host.shutdown()
