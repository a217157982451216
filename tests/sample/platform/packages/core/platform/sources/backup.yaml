apiVersion: cozystack.io/v1alpha1
kind: PackageSource
metadata:
  name: acme.backup
spec:
  variants:
  - name: default
    dependsOn:
    - acme.network
    components:
    - name: backup
      path: system/backup
      install:
        namespace: acme-backup
