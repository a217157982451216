apiVersion: cozystack.io/v1alpha1
kind: PackageSource
metadata:
  name: acme.engine
spec:
  variants:
  - name: default
    dependsOn:
    - acme.network
    components:
    - name: engine
      path: system/engine
      install:
        namespace: acme-engine
