network: default
