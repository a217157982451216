"""Objects that the tests of this family share."""

CERTIFICATE = "apiVersion: certs.acme.example/v1\nkind: Certificate\nmetadata: {name: wanted}\n"


def config_map(name, namespace):
    return f"apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\n  namespace: {namespace}\n"
