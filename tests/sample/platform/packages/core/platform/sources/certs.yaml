apiVersion: cozystack.io/v1alpha1
kind: PackageSource
metadata:
  name: acme.certs
spec:
  variants:
  - name: default
    dependsOn:
    - acme.network
    components:
    - name: certs
      path: system/certs
      install:
        namespace: acme-certs
