"""What a check may download."""

from ipaddress import IPv4Network, IPv6Network
from typing import NamedTuple

Networks = tuple[IPv4Network | IPv6Network, ...]


class Access(NamedTuple):
    offline: bool = True
    # The private addresses that charts may come from. None on a user's own machine, where a host
    # that the repository or its configuration vouches for may have any address.
    private_networks: Networks | None = ()


OFFLINE = Access()
