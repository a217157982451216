apiVersion: cozystack.io/v1alpha1
kind: PackageSource
metadata:
  name: acme.network
spec:
  variants:
  - name: noop
    components: []
  - name: default
    components:
    - name: network
      path: system/network
      valuesFiles:
      - values.yaml
      - values-overlay.yaml
      install:
        namespace: acme-network
