"""A headless Firefox that can reach nothing but files."""

import os
import socket
from contextlib import contextmanager

from selenium import webdriver

from bot.tools import installed

FIREFOX, GECKODRIVER = "157.0", "0.36.0"
# conda-forge's Firefox needs these even without a screen, and does not bring them.
LIBRARIES = {"gtk3": "3.24.52", "alsa-lib": "1.2.16.1"}


@contextmanager
def firefox(**preferences):
    options = webdriver.FirefoxOptions()
    options.binary_location = str(installed("firefox", FIREFOX) / "FirefoxApp/firefox")
    options.add_argument("--headless")
    # The proxy is a port that is held and never listened on, so Firefox's own calls home end there.
    with socket.socket() as dead_end:
        dead_end.bind(("127.0.0.1", 0))
        offline = {
            "network.proxy.type": 1,
            "network.proxy.socks": "127.0.0.1",
            "network.proxy.socks_port": dead_end.getsockname()[1],
            "network.proxy.socks_remote_dns": True,
            "network.proxy.socks5_remote_dns": True,
            "network.proxy.failover_direct": False,
            "network.proxy.allow_bypass": False,
            "network.dns.disabled": True,
            "network.trr.mode": 5,
            "network.captive-portal-service.enabled": False,
            "network.connectivity-service.enabled": False,
        }
        for name, value in (offline | preferences).items():
            options.set_preference(name, value)
        libraries = os.pathsep.join(str(installed(*each).with_name("lib")) for each in LIBRARIES.items())
        service = webdriver.FirefoxService(
            str(installed("geckodriver", GECKODRIVER) / "geckodriver"),
            env={**os.environ, "LD_LIBRARY_PATH": libraries},
        )
        with webdriver.Firefox(options, service) as driver:
            driver.set_window_size(1280, 900)
            yield driver
