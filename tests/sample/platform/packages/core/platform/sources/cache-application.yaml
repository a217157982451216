apiVersion: cozystack.io/v1alpha1
kind: PackageSource
metadata:
  name: acme.cache-application
spec:
  variants:
  - name: default
    dependsOn:
    - acme.engine
    libraries:
    - name: acme-lib
      path: library/acme-lib
    components:
    - name: cache
      path: apps/cache
      libraries: [acme-lib]
    - name: cache-rd
      path: system/cache-rd
      install:
        namespace: cozy-system
