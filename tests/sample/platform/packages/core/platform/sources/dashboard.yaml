apiVersion: cozystack.io/v1alpha1
kind: PackageSource
metadata:
  name: acme.dashboard
spec:
  variants:
  - name: default
    dependsOn:
    - acme.certs
    libraries:
    - name: acme-lib
      path: library/acme-lib
    components:
    - name: dashboard
      path: system/dashboard
      libraries: [acme-lib]
      install:
        namespace: acme-dashboard
