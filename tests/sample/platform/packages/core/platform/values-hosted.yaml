network: noop
