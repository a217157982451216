apiVersion: cozystack.io/v1alpha1
kind: ApplicationDefinition
metadata:
  name: cache
spec:
  application:
    kind: Cache
  release:
    prefix: cache-
    chartRef:
      kind: ExternalArtifact
      name: acme-cache-application-default-cache
      namespace: cozy-system
