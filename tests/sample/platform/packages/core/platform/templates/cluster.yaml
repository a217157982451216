{{- if not (lookup "v1" "Namespace" "" .Release.Namespace) }}
{{- fail "this chart needs a cluster" }}
{{- end }}
apiVersion: v1
kind: Secret
metadata:
  name: cozystack-values
stringData:
  values.yaml: |
    _cluster:
      host: {{ .Values.host }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: cozystack-version
data:
  version: {{ .Values.migrations.targetVersion | quote }}
