apiVersion: cozystack.io/v1alpha1
kind: ApplicationDefinition
metadata:
  name: $NAME
spec:
  application:
    kind: {{ "$NAME" | replace "-" "" | title }}
  release:
    prefix: $NAME-
    chartRef:
      kind: ExternalArtifact
      name: acme-$NAME-default-$NAME
      namespace: cozy-system
