"""Downloads that cannot be steered to a private address."""

import socket
import ssl
import time
from collections.abc import Callable
from functools import cache
from ipaddress import IPv6Address, ip_address, ip_network
from typing import NamedTuple

import httpx

from bot.flux.errors import UnavailableError
from bot.layouts.access import Networks

MOST_REDIRECTS = 5
MOST_BYTES = 64 * 2**20
SILENT_SECONDS = 10
WHOLE_SECONDS = 60
_NAT64 = ip_network("64:ff9b::/96")


class Answer(NamedTuple):
    status: int
    headers: httpx.Headers
    body: bytes


def is_permitted(address: str, networks: Networks) -> bool:
    found = ip_address(address)
    if isinstance(found, IPv6Address):
        # Each of these carries an IPv4 address, which is where a packet ends up.
        translated = ip_address(int(found) % 2**32) if found in _NAT64 else None
        found = found.ipv4_mapped or found.sixtofour or translated or found
    public = found.is_global and not (found.is_multicast or found.is_reserved)
    return (public and not getattr(found, "is_site_local", False)) or any(found in each for each in networks)


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


class Http:
    def __init__(self, networks: Networks | None, is_vouched_for: Callable[[str], bool]) -> None:
        self._networks = networks
        self._is_vouched_for = is_vouched_for
        # A host that is down would otherwise cost the timeout once for each chart.
        self._down: dict[str, str] = {}

    def get(self, url: str, headers: dict[str, str] | None = None) -> Answer:
        """Raises UnavailableError."""
        headers = headers or {}
        try:
            target = httpx.URL(url)
            for _ in range(MOST_REDIRECTS + 1):
                answer = self._once(target, headers)
                if answer.status not in (301, 302, 303, 307, 308):
                    return answer
                previous, target = target, target.join(answer.headers.get("Location", ""))
                if (target.scheme, target.netloc) != (previous.scheme, previous.netloc):
                    headers = {name: value for name, value in headers.items() if name != "Authorization"}
        except (httpx.InvalidURL, ValueError):
            raise UnavailableError("its chart's address is not a valid URL") from None
        raise UnavailableError(f"its chart is behind over {MOST_REDIRECTS} redirects")

    def _once(self, url: httpx.URL, headers: dict[str, str]) -> Answer:
        host = url.netloc.decode()
        if url.scheme not in ("http", "https") or not host:
            raise UnavailableError("its chart's address is neither HTTP nor HTTPS")
        if host in self._down:
            raise UnavailableError(self._down[host])
        unguarded = self._networks is None and self._is_vouched_for(host)
        try:
            # The name is resolved once, so that it cannot point elsewhere by the time of the connection.
            pinned = url if unguarded else url.copy_with(host=self._address(url))
            with (
                httpx.Client(verify=_tls(), trust_env=unguarded, timeout=SILENT_SECONDS) as client,
                client.stream(
                    "GET",
                    pinned,
                    headers={**headers, "Host": host, "Accept-Encoding": "identity"},
                    extensions={"sni_hostname": url.host},
                ) as response,
            ):
                return Answer(response.status_code, response.headers, _body(response, host))
        except (httpx.HTTPError, OSError) as error:
            self._down[host] = f"{host} cannot be reached ({type(error).__name__})"
            raise UnavailableError(self._down[host]) from None

    def _address(self, url: httpx.URL) -> str:
        found = socket.getaddrinfo(url.host, None, type=socket.SOCK_STREAM, flags=socket.AI_ADDRCONFIG)
        for *_, (address, *_) in found:
            if is_permitted(str(address), self._networks or ()):
                return str(address)
        raise UnavailableError(f"{url.netloc.decode()} has a private address, which is not allowed")


def _body(response: httpx.Response, host: str) -> bytes:
    body, deadline = bytearray(), time.monotonic() + WHOLE_SECONDS
    for chunk in response.iter_raw():
        body += chunk
        if len(body) > MOST_BYTES or time.monotonic() > deadline:
            raise UnavailableError(
                f"{host} sends over {MOST_BYTES // 2**20} MB, or takes over {WHOLE_SECONDS} s"
            )
    return bytes(body)
