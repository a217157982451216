{{- define "package" }}
---
apiVersion: cozystack.io/v1alpha1
kind: Package
metadata:
  name: {{ . }}
  annotations:
    helm.sh/resource-policy: keep
{{- end }}
