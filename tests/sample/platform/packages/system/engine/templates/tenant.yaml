apiVersion: v1
kind: Namespace
metadata:
  name: tenant-root
---
apiVersion: v1
kind: Secret
metadata:
  name: cozystack-values
  namespace: tenant-root
stringData:
  values.yaml: |
    _cluster: {{ toJson .Values._cluster }}
    _namespace:
      host: root.{{ .Values._cluster.host }}
