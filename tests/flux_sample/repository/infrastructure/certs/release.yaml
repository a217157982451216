apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: certs
  namespace: flux-system
spec:
  interval: 10m
  targetNamespace: certs
  releaseName: certs
  chart:
    spec:
      chart: ./charts/certs
      sourceRef: {kind: GitRepository, name: flux-system}
