import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_network

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from bot.flux import http
from bot.flux.errors import UnavailableError
from tests.flux_sample.charts import chart_host


def self_signed(path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=localhost")
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
    certificate = builder.sign(key, hashes.SHA256()).public_bytes(Encoding.PEM)
    path.write_bytes(certificate + key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
    return path


def test_the_certificate_must_fit_the_name_although_the_address_is_pinned(tmp_path, monkeypatch):
    pem, tls = self_signed(tmp_path / "host.pem"), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    monkeypatch.setattr(http, "_tls", lambda: ssl.create_default_context(cafile=pem))
    client = http.Http((ip_network("127.0.0.1/32"),), lambda _: True)
    with chart_host(tls=tls) as host:
        assert client.get(f"https://localhost:{host.server_port}/token").status == 200
        with pytest.raises(UnavailableError, match="cannot be reached"):
            client.get(f"https://{host.host}/token")


def test_redirects_and_size_are_bounded(host, monkeypatch):
    client = http.Http(None, lambda _: True)
    host.redirects["/loop"] = "/loop"
    with pytest.raises(UnavailableError, match="over 5 redirects"):
        client.get(f"http://{host.host}/loop")
    monkeypatch.setattr(http, "MOST_BYTES", 10)
    with pytest.raises(UnavailableError, match="sends over"):
        client.get(f"http://{host.host}/charts/index.yaml")
