"""The plain Flux layout: Kustomizations and HelmReleases, followed from each cluster's entry point."""
