apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: shop
  namespace: flux-system
spec:
  interval: 10m
  path: ./apps/shop
  prune: true
  sourceRef: {kind: GitRepository, name: flux-system}
  targetNamespace: shop
  dependsOn:
  - name: certs
  postBuild:
    substitute: {REPLICAS: "2"}
    substituteFrom:
    - {kind: ConfigMap, name: settings}
