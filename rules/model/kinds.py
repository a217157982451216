"""The group and kind of the types that several families of rules read."""

APPLICATION_DEFINITION = ("cozystack.io", "ApplicationDefinition")
CRD = ("apiextensions.k8s.io", "CustomResourceDefinition")
HELM_RELEASE = ("helm.toolkit.fluxcd.io", "HelmRelease")
PACKAGE = ("cozystack.io", "Package")
KUSTOMIZATION = ("kustomize.toolkit.fluxcd.io", "Kustomization")
