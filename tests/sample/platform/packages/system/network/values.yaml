mode: native
mtu: 1500
