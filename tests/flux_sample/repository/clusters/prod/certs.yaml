apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: certs
  namespace: flux-system
spec:
  interval: 10m
  path: ./infrastructure/certs
  prune: true
  sourceRef: {kind: GitRepository, name: flux-system}
  wait: true
