"""A HelmRelease inside the sample's dashboard."""

BACKUP = "chartRef: {kind: ExternalArtifact, name: acme-backup-default-backup}"


def nest(sample, *spec):
    head = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata:\n  name: inner\nspec:\n"
    return sample.template("dashboard", "inner.yaml", head + "".join(f"  {line}\n" for line in spec))
